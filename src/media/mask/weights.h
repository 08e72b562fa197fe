/* Reads a picture as a mask, whichever way it was painted. */
#ifndef MEDIA_MASK_WEIGHTS_H
#define MEDIA_MASK_WEIGHTS_H

#include "core/picture.h"

/* These give 8-bit grey, to be released with sc_picture_free(); NULL when out of memory. */

/* Marks nothing. */
sc_picture *mask_blank(int width, int height);

enum mask_levels {
    MASK_EXACT,
    MASK_NOISY,  /* what is nearly black or white becomes so */
    MASK_BINARY, /* all that is above black is full */
};

/* Of a picture in any format. */
sc_picture *mask_weights(const sc_picture *painted, enum mask_levels levels);

/* Whether no sample is over 1 of 255, as when segmentation tools write 0 and 1 at any depth. */
bool mask_is_binary(const sc_picture *painted);

/* Raises each weight of `row` to that in `weights`, and returns the greatest of those. */
uint8_t mask_raise_row(uint8_t *restrict row, const uint8_t *restrict weights, int width);

#endif
