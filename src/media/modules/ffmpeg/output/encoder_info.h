/* What we know of FFmpeg's encoders: how to set them, and what they refuse or get wrong. */
#ifndef MEDIA_FFMPEG_OUTPUT_ENCODER_INFO_H
#define MEDIA_FFMPEG_OUTPUT_ENCODER_INFO_H

#include "media/modules/ffmpeg/ffmpeg.h"

enum { PRESET_COUNT = 10, NARROW_WIDTH = 48 };

struct encoder_info {
    const char *names; /* with commas between */
    /* Set for the preferred encoders, which have one name each and take our presets. */
    const char *codec;
    bool is_restricted; /* only chosen for pictures of 64 a side or more, in a format that it has */
    uint8_t shortest_side;

    uint8_t width_step, height_step; /* sides are multiples of these; 0: of anything */
    bool needs_whole_chroma;         /* refuses a size that ends in the middle of a chroma sample */
    bool counts_frames;              /* its clock is too coarse for timestamps */
    enum AVColorRange range;         /* the only one that its decoders know, or unspecified */
    bool only_bt601, codes_fields;
    uint8_t max_threads; /* 0: the usual limit */

    const char *options, *alpha_options; /* as key=value:key=value, or NULL */
    const char *speed_option;            /* NULL: there are no presets */
    int8_t speeds[PRESET_COUNT];         /* what it takes for each preset; all 0: their names */
    const char *parameters_option, *parameters; /* the library's own, each as :key=value */
    const char *lean_parameters;   /* added above 1080p, unless a preset is asked for */
    const char *narrow_parameters; /* added up to NARROW_WIDTH */
    /* The parameters for HDR metadata, which FFmpeg 5.1 does not pass on; NULL: it has none. */
    const char *display_key, *light_key;
    bool takes_fractions; /* for the display, rather than the standard's whole units */
};

/* The preferred encoders come first, and those of one codec are in order of preference. */
extern const struct encoder_info encoder_infos[];

/* Never NULL. */
const struct encoder_info *encoder_info_of(const AVCodec *encoder);

static inline bool encoder_is_hardware(const AVCodec *encoder)
{
    return encoder->capabilities & (AV_CODEC_CAP_HARDWARE | AV_CODEC_CAP_HYBRID);
}

#endif
