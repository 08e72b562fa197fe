#include "media/modules/ffmpeg/output/encoder_info.h"

#include <libavutil/avstring.h>

/* clang-format off */
const struct encoder_info encoder_infos[] = {
    {"libx264", "h264", .needs_whole_chroma = true, .codes_fields = true, .speed_option = "preset",
     .parameters_option = "x264-params", .display_key = "mastering-display", .light_key = "cll",
     /* The usual 44 frames of look-ahead would take most of a gigabyte at 4K. */
     .lean_parameters = ":rc-lookahead=6:sync-lookahead=0:ref=2"},
    {"libx264rgb", "h264", .is_restricted = true, .codes_fields = true, .speed_option = "preset"},
    {"libx265", "hevc", .shortest_side = 16, .needs_whole_chroma = true, .max_threads = 16,
     .speed_option = "preset", .parameters_option = "x265-params", .parameters = ":log-level=none",
     /* x265's assembly for the CU tree writes past a row of under four 16-pixel blocks. */
     .narrow_parameters = ":cutree=0", .display_key = "master-display", .light_key = "max-cll"},
    {"libvpx-vp9", "vp9", .options = "row-mt=1",
     .speed_option = "cpu-used", .speeds = {8, 7, 6, 5, 5, 4, 3, 2, 1, 0}},
    {"libsvtav1", "av1", .is_restricted = true, .needs_whole_chroma = true,
     .speed_option = "preset", .speeds = {12, 12, 11, 10, 9, 8, 6, 5, 4, 2},
     .parameters_option = "svtav1-params",
     .display_key = "mastering-display", .light_key = "content-light", .takes_fractions = true},
    {"libaom-av1", "av1", .options = "row-mt=1",
     .speed_option = "cpu-used", .speeds = {8, 8, 8, 7, 7, 6, 5, 4, 3, 1}},
    {"prores_ks", "prores", .range = AVCOL_RANGE_MPEG, .codes_fields = true,
     .options = "vendor=apl0"},
    {"ffv1", "ffv1", .codes_fields = true},

    {"libopenh264,libkvazaar,v210,vc2,huffyuv,ffvhuff,utvideo", .needs_whole_chroma = true},
    {"prores,prores_aw", .needs_whole_chroma = true, .range = AVCOL_RANGE_MPEG},
    {"libvpx", .range = AVCOL_RANGE_MPEG, .only_bt601 = true, .alpha_options = "auto-alt-ref=0",
     .options = "b=1000M"}, /* without a ceiling its CRF gets 256 kb/s */
    {"libtheora", .counts_frames = true, .range = AVCOL_RANGE_MPEG, .only_bt601 = true},
    {"mjpeg,ljpeg,amv", .range = AVCOL_RANGE_JPEG, .only_bt601 = true},
    {"mpeg1video,mpeg2video", .counts_frames = true, .range = AVCOL_RANGE_MPEG,
     .options = "strict=experimental"}, /* allows a frame rate outside the standard */
    {"mpeg4,msmpeg4,msmpeg4v2,flv,h261,h263,dvvideo", .counts_frames = true,
     .range = AVCOL_RANGE_MPEG},
    {"libxvid,wmv1,wmv2", .needs_whole_chroma = true, .counts_frames = true,
     .range = AVCOL_RANGE_MPEG},
    {"dnxhd", .needs_whole_chroma = true, .counts_frames = true, .range = AVCOL_RANGE_MPEG,
     .options = "profile=dnxhr_hq"},
    {"h263p", .width_step = 4, .height_step = 4, .counts_frames = true, .range = AVCOL_RANGE_MPEG},
    {"hap", .width_step = 4, .height_step = 4, .alpha_options = "format=hap_alpha"},
    {"cinepak,msvideo1", .width_step = 4, .height_step = 4},
    {"cfhd,speedhq", .width_step = 16, .height_step = 2},
};
/* clang-format on */

const struct encoder_info *encoder_info_of(const AVCodec *encoder)
{
    static const struct encoder_info other, hardware = {.needs_whole_chroma = true};
    for (size_t i = 0; i < FF_ARRAY_ELEMS(encoder_infos); i++)
        if (av_match_name(encoder->name, encoder_infos[i].names))
            return &encoder_infos[i];
    return encoder_is_hardware(encoder) ? &hardware : &other;
}
