/* Finds upright faces, from the front or the side, in a small grey picture. */
#ifndef SC_CORE_FACES_H
#define SC_CORE_FACES_H

#include "core/picture.h"
#include "core/system.h"

#define SC_MOST_FACES 64

/* A square from brow to chin, in the pixels of the picture searched. */
struct sc_face {
    int x, y, size;
};

/* Returns how many it found, the surest first, or SC_ENOMEM. `scratch` is kept for the next call.
 * `level` is supported and not SC_SIMD_AUTO; it does not change the answer. */
int sc_find_faces(struct sc_face faces[SC_MOST_FACES], const struct sc_plane *grey,
                  enum sc_simd level, struct sc_buffer *scratch);

#endif
