/* Puts together the frames of an APNG where FFmpeg cannot: with 16-bit alpha, or under 8 bits. */
#ifndef MEDIA_FFMPEG_ANIMATION_CANVAS_H
#define MEDIA_FFMPEG_ANIMATION_CANVAS_H

#include "media/modules/ffmpeg/ffmpeg.h"

/* The size of the fcTL chunk that starts each frame. */
#define APNG_CONTROL_BYTES 38

/* Rewrites an fcTL chunk so that a decoder gives the frame's own pixels, unblended. */
void canvas_disable_blending(uint8_t control[APNG_CONTROL_BYTES]);

/* Makes such a bare frame into the whole picture, by its original chunk. *canvas starts NULL and is
 * the caller's to free. Returns 0 or an AVERROR. */
int canvas_compose(AVFrame **canvas, AVFrame *picture, const uint8_t control[APNG_CONTROL_BYTES]);

#endif
