/* Prepares transparent frames for an encoder. Both take planar pictures with alpha. */
#ifndef MEDIA_FFMPEG_OUTPUT_ALPHA_H
#define MEDIA_FFMPEG_OUTPUT_ALPHA_H

#include <stdbool.h>

#include "seamcarve.h"

/* Lays the colours over white, and says whether anything was transparent. */
bool alpha_flatten_on_white(sc_picture *picture);

/* Gives hidden pixels the colour of a visible neighbour, so that subsampling cannot mix their own
 * into an edge. The picture must not be subsampled yet. */
void alpha_extend_edges(sc_picture *picture);

#endif
