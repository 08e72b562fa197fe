/* Moves samples between RGB layouts unchanged. For some, swscale would go by way of YCbCr. */
#ifndef MEDIA_VIDEO_SCALER_REPACK_H
#define MEDIA_VIDEO_SCALER_REPACK_H

#include "media/video/ffmpeg.h"

/* From RGB, a palette or full-range grey, to RGB of the same depth. */
bool repack_is_possible(enum AVPixelFormat from, enum AVPixelFormat to);

/* For the size of `target`. Alpha that the source lacks is opaque. */
void repack(AVFrame *target, const AVFrame *source, enum AVPixelFormat source_format);

#endif
