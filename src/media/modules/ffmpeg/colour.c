#include "media/modules/ffmpeg/colour.h"

#include <libavutil/csp.h>

/* The primaries of standard definition are so near to sRGB's that players seldom convert them. */
static bool is_far_from_srgb(const struct video_coding *coding)
{
    switch (coding->primaries) {
    case AVCOL_PRI_BT470M:
    case AVCOL_PRI_FILM:
    case AVCOL_PRI_BT2020:
    case AVCOL_PRI_SMPTE431:
    case AVCOL_PRI_SMPTE432:
        return true;
    default:
        return coding_is_hdr(coding) || coding->transfer == AVCOL_TRC_LINEAR;
    }
}

struct cicp cicp_unless_srgb(const struct video_coding *coding)
{
    return (struct cicp){is_far_from_srgb(coding), (uint8_t)coding->primaries,
                         (uint8_t)coding->transfer};
}

struct colour_space colour_space_of_frames(const struct video_coding *coding,
                                           const struct frame_layout *layout)
{
    const AVLumaCoefficients *luma = av_csp_luma_coeffs_from_avcsp(layout->matrix);
    return (struct colour_space){
        .weights = luma ? (struct luma_weights){av_q2d(luma->cr), av_q2d(luma->cb)} : BT601_WEIGHTS,
        .icc = coding->icc,
        .cicp = cicp_unless_srgb(coding),
    };
}
