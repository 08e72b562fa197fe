/* What FFmpeg's encoders refuse, or get wrong, and do not declare. */
#ifndef MEDIA_FFMPEG_OUTPUT_ENCODER_LIMITS_H
#define MEDIA_FFMPEG_OUTPUT_ENCODER_LIMITS_H

#include "media/modules/ffmpeg/ffmpeg.h"

struct encoder_limits {
    const char *encoders;            /* by name, with commas between */
    uint8_t width_step, height_step; /* sides are multiples of these; 0: of anything */
    bool needs_whole_chroma;         /* refuses a size that ends in the middle of a chroma sample */
    bool counts_frames;              /* its clock is too coarse for timestamps */
    enum AVColorRange range;         /* the only one that its decoders know, or unspecified */
    bool only_bt601;
    bool is_experimental; /* so FFmpeg calls it, at a frame rate outside the standard */
    uint8_t max_threads;  /* 0: the usual limit */
    /* Where its defaults refuse ordinary frames or lose their alpha: key=value:key=value, or NULL.
     */
    const char *options, *alpha_options;
};

/* Never NULL. */
const struct encoder_limits *encoder_limits_of(const AVCodec *encoder);

/* The nearest to `threads` that the encoder takes, as AVCodecContext.thread_count. */
int encoder_limits_threads(const AVCodec *encoder, int threads);

#endif
