/* Turning stored pixels the way a viewer shows them. */
#ifndef MEDIA_METADATA_ORIENTATION_H
#define MEDIA_METADATA_ORIENTATION_H

#include <stdbool.h>

#include "seamcarve.h"

/* Applied in this order. All false is upright. */
struct orientation {
    bool transpose, mirror_x, mirror_y;
};

static inline bool orientation_is_upright(struct orientation orientation)
{
    return !orientation.transpose && !orientation.mirror_x && !orientation.mirror_y;
}

/* From the value of TIFF's and EXIF's Orientation tag. An unknown one is upright. */
struct orientation orientation_from_tag(unsigned tag);

/* Reads EXIF data from its TIFF header on. What is damaged or has no such tag is upright. */
struct orientation orientation_from_exif(const uint8_t *exif, size_t size);

/* An upright copy, to be released with sc_picture_free(); NULL when out of memory.
 * Transposing swaps the chroma shifts too. */
sc_picture *orientation_apply(const sc_picture *stored, struct orientation orientation);

#endif
