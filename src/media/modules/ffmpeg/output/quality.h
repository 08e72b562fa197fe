/* Turns --crf into each encoder's own way of asking for a constant quality. */
#ifndef MEDIA_FFMPEG_OUTPUT_QUALITY_H
#define MEDIA_FFMPEG_OUTPUT_QUALITY_H

#include "media/modules/ffmpeg/ffmpeg.h"
#include "media/reporter.h"

bool quality_has_crf(const AVCodec *encoder);

/* For a context that is not yet open, of an encoder that has a CRF. A negative one is the default.
 */
int quality_set_crf(AVCodecContext *context, int crf, struct reporter *reporter);

#endif
