/* TIFF's three encodings of CIE L*a*b*. */
#ifndef MEDIA_TIFF_LAB_H
#define MEDIA_TIFF_LAB_H

#include <tiffio.h>

#include "seamcarve.h"

/* Converts a packed RGB picture to sRGB in place. Its first 1 or 3 `channels` hold the current
 * page's samples of `bits`, made unsigned and stretched over the picture's depth. */
void lab_convert_to_srgb(sc_picture *picture, TIFF *tiff, int channels, int bits);

#endif
