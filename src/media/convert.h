/* Conversions between the pixel formats of still files. All take packed pictures and, unless
 * rows get longer, work in place. */
#ifndef MEDIA_CONVERT_H
#define MEDIA_CONVERT_H

#include <stdbool.h>

#include "seamcarve.h"

/* From JPEG's full-range BT.601 at 8 bits, giving the very pixels that libjpeg would. */
void convert_ycbcr_to_rgb(sc_picture *picture);

/* From four inks, described as RGB with alpha. Adobe's files store them `inverted`. */
void convert_cmyk_to_rgb(sc_picture *picture, bool inverted);

/* From 16 bits. Says whether anything had to be rounded. */
bool convert_to_8_bits(sc_picture *picture);

/* Removes alpha, and says whether anything was transparent. */
bool convert_flatten_on_white(sc_picture *picture);

/* A copy, to be released with sc_picture_free(); NULL when out of memory. */
sc_picture *convert_grey_to_rgb(const sc_picture *grey);

#endif
