/* Lays a mask over a picture that may have another size, and may have been cropped. */
#ifndef MEDIA_MASK_FIT_H
#define MEDIA_MASK_FIT_H

#include "media/crop.h"

/* Gives the picture, cropped or not, that a mask of this size was made for, and the part of that
 * picture which is carved. Returns false if it has the proportions of neither. */
bool mask_find_fit(struct crop *fit, const struct crop *picture, int width, int height);

/* Raises `merged`, which has the size of fit->kept, to the weights. A pixel gets the greatest
 * weight that touches it, so that scaling leaves nothing marked uncovered. Returns the greatest
 * that was laid, or -1 when out of memory. */
int mask_merge(const sc_picture *merged, const sc_picture *weights, const struct crop *fit);

#endif
