#include "media/modules/ffmpeg/output/encoder_limits.h"

#include <libavutil/avstring.h>

/* Some of FFmpeg's own encoders refuse more than 32 slices, and all more than 64 frames at once. */
enum { MAX_OWN_THREADS = 32, MAX_LIBRARY_THREADS = 64 };

/* clang-format off */
static const struct encoder_limits known_limits[] = {
    {"libx265", .needs_whole_chroma = true, .max_threads = 16},
    {"libx264,libsvtav1,libopenh264,libkvazaar,v210,vc2,huffyuv,ffvhuff,utvideo",
     .needs_whole_chroma = true},
    {"prores_ks", .range = AVCOL_RANGE_MPEG},
    {"prores,prores_aw", .needs_whole_chroma = true, .range = AVCOL_RANGE_MPEG},
    {"libvpx", .range = AVCOL_RANGE_MPEG, .only_bt601 = true, .alpha_options = "auto-alt-ref=0",
     .options = "b=1000M"}, /* without a ceiling its CRF gets 256 kb/s */
    {"libtheora", .counts_frames = true, .range = AVCOL_RANGE_MPEG, .only_bt601 = true},
    {"mjpeg,ljpeg,amv", .range = AVCOL_RANGE_JPEG, .only_bt601 = true},
    {"mpeg1video,mpeg2video", .counts_frames = true, .range = AVCOL_RANGE_MPEG,
     .is_experimental = true},
    {"mpeg4,msmpeg4,msmpeg4v2,flv,h261,h263,dvvideo", .counts_frames = true,
     .range = AVCOL_RANGE_MPEG},
    {"libxvid,wmv1,wmv2", .needs_whole_chroma = true, .counts_frames = true,
     .range = AVCOL_RANGE_MPEG},
    {"dnxhd", .needs_whole_chroma = true, .counts_frames = true, .range = AVCOL_RANGE_MPEG,
     .options = "profile=dnxhr_hq"},
    {"h263p", 4, 4, .counts_frames = true, .range = AVCOL_RANGE_MPEG},
    {"hap", .width_step = 4, .height_step = 4, .alpha_options = "format=hap_alpha"},
    {"cinepak,msvideo1", .width_step = 4, .height_step = 4},
    {"cfhd,speedhq", .width_step = 16, .height_step = 2},
};
/* clang-format on */

const struct encoder_limits *encoder_limits_of(const AVCodec *encoder)
{
    static const struct encoder_limits none, hardware = {.needs_whole_chroma = true};
    for (size_t i = 0; i < FF_ARRAY_ELEMS(known_limits); i++)
        if (av_match_name(encoder->name, known_limits[i].encoders))
            return &known_limits[i];
    return encoder->capabilities & (AV_CODEC_CAP_HARDWARE | AV_CODEC_CAP_HYBRID) ? &hardware
                                                                                 : &none;
}

int encoder_limits_threads(const AVCodec *encoder, int threads)
{
    const int own_limit = encoder_limits_of(encoder)->max_threads;
    const int usual = encoder->wrapper_name ? MAX_LIBRARY_THREADS : MAX_OWN_THREADS;
    return FFMIN(threads, own_limit ? own_limit : usual);
}
