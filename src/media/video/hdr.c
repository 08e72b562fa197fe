#include "media/video/hdr.h"

/* SMPTE ST 2086 counts chromaticity and luminance in these parts. */
enum { CHROMATICITY_PARTS = 50000, LUMINANCE_PARTS = 10000 };

static void append_pair(AVBPrint *parameters, const struct hdr_syntax *syntax, const char *label,
                        const AVRational pair[2], int parts)
{
    double value[2];
    for (int i = 0; i < 2; i++)
        value[i] = pair[i].den ? av_q2d(pair[i]) : 0;
    if (syntax->fractions)
        av_bprintf(parameters, "%s(%.5f,%.5f)", label, value[0], value[1]);
    else
        av_bprintf(parameters, "%s(%.0f,%.0f)", label, value[0] * parts, value[1] * parts);
}

void hdr_append_parameters(AVBPrint *parameters, const struct hdr_syntax *syntax,
                           const struct video_coding *coding)
{
    const AVMasteringDisplayMetadata *display = &coding->mastering_display;
    if (!syntax->display_key)
        return;
    if (coding->has_mastering_display && display->has_primaries && display->has_luminance) {
        av_bprintf(parameters, ":%s=", syntax->display_key);
        append_pair(parameters, syntax, "G", display->display_primaries[1], CHROMATICITY_PARTS);
        append_pair(parameters, syntax, "B", display->display_primaries[2], CHROMATICITY_PARTS);
        append_pair(parameters, syntax, "R", display->display_primaries[0], CHROMATICITY_PARTS);
        append_pair(parameters, syntax, "WP", display->white_point, CHROMATICITY_PARTS);
        append_pair(parameters, syntax, "L",
                    (const AVRational[]){display->max_luminance, display->min_luminance},
                    LUMINANCE_PARTS);
    }
    if (coding->has_content_light)
        av_bprintf(parameters, ":%s=%u,%u", syntax->light_key, coding->content_light.MaxCLL,
                   coding->content_light.MaxFALL);
}
