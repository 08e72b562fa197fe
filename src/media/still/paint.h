/* Getting a photo ready for the paint of its margins. */
#ifndef MEDIA_STILL_PAINT_H
#define MEDIA_STILL_PAINT_H

#include "media/io/destination.h"
#include "media/still/input.h"

/* Gives the decoded picture the colour or the alpha that the paint needs, and converts the paint in
 * `params` to its samples. `result` stands for all the results, which share a format. */
int paint_prepare(struct still_input *input, const struct destination *result, sc_params *params);

#endif
