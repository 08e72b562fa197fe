/* Finds upright faces, from the front or the side, in a small grey picture. */
#ifndef SC_CORE_ANALYSE_FACES_H
#define SC_CORE_ANALYSE_FACES_H

#include "core/backend/cascade.h"
#include "core/picture.h"
#include "core/util/buffer.h"
#include "core/util/thread_pool.h"

#define SC_MAX_FACES 64

/* A square from brow to chin, in the pixels of the picture searched. */
struct sc_face {
    int x, y, size;
};

/* What a search works with. None of it changes the answer. */
struct sc_face_means {
    sc_cascade_match *match;
    struct sc_buffer *scratch;   /* kept for the next call */
    struct sc_thread_pool *pool; /* may be NULL for one share */
    int shares;
};

/* Returns how many it found, the surest first, or SC_ENOMEM. */
int sc_find_faces(struct sc_face faces[SC_MAX_FACES], const struct sc_plane *grey,
                  struct sc_face_means means);

#endif
