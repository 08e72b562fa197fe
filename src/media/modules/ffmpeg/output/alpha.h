/* Prepares planar frames with alpha for an encoder that subsamples their colours. */
#ifndef MEDIA_FFMPEG_OUTPUT_ALPHA_H
#define MEDIA_FFMPEG_OUTPUT_ALPHA_H

#include "seamcarve.h"

/* Gives hidden pixels the colour of a visible neighbour, so that subsampling cannot mix their own
 * into an edge. The picture must not be subsampled yet. */
void alpha_extend_edges(sc_picture *picture);

#endif
