/* What the converters of sound and of subtitles share. */
#ifndef MEDIA_VIDEO_SIDE_DECODER_H
#define MEDIA_VIDEO_SIDE_DECODER_H

#include "media/video/ffmpeg.h"

/* Returns 0 or an AVERROR. The caller frees *out, after a failure too. */
int side_decoder_open(AVCodecContext **out, const AVStream *source);

#endif
