/* Conversions between the pixel formats of still files. All take packed pictures and work in
 * place, as none makes a row longer. */
#ifndef MEDIA_CONVERT_H
#define MEDIA_CONVERT_H

#include <stdbool.h>

#include "seamcarve.h"

/* From JPEG's full-range BT.601 at 8 bits, giving the very pixels that libjpeg would. */
void convert_ycbcr_to_rgb(sc_picture *picture);

/* From four 8-bit inks, described as RGB with alpha. Adobe's files store them `inverted`. */
void convert_cmyk_to_rgb(sc_picture *picture, bool inverted);

/* From 16 bits. */
void convert_to_8_bits(sc_picture *picture);

/* Removes 8-bit alpha, and says whether anything was transparent. */
bool convert_flatten_on_white(sc_picture *picture);

#endif
