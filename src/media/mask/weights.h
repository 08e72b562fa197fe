/* Reads a picture as a mask, whichever way it was painted. */
#ifndef MEDIA_MASK_WEIGHTS_H
#define MEDIA_MASK_WEIGHTS_H

#include <stdbool.h>

#include "seamcarve.h"

/* These give 8-bit grey, to be released with sc_picture_free(); NULL when out of memory. */

/* Marks nothing. */
sc_picture *mask_blank(int width, int height);

/* Of a picture in any format. With `drops_noise`, what is nearly black or white becomes so. */
sc_picture *mask_weights(const sc_picture *painted, bool drops_noise);

#endif
