/* Decodes the frames of an APNG of 1, 2 or 4 bits, each as a PNG of its own. FFmpeg's APNG decoder
 * refuses 1-bit grey, and garbles the others where a frame does not cover the canvas. */
#ifndef MEDIA_VIDEO_ANIMATION_PACKED_H
#define MEDIA_VIDEO_ANIMATION_PACKED_H

#include "media/video/animation_decoder.h"

/* Leaves a bare frame, GRAY8 or RGBA, in decoder->picture. Returns 0 or an AVERROR. */
int packed_decode(struct animation_decoder *decoder, const struct animation_frame *frame);

#endif
