#include "media/modules/ffmpeg/coding.h"

#include <stdlib.h>

#include "media/modules/ffmpeg/frame.h"

/* Copies each kind of side data that `coding` does not have yet. */
static int adopt(struct video_coding *coding, struct side_data display, struct side_data light,
                 struct side_data profile)
{
    if (!coding->has_mastering_display && display.size >= sizeof coding->mastering_display) {
        memcpy(&coding->mastering_display, display.bytes, sizeof coding->mastering_display);
        coding->has_mastering_display = true;
    }
    if (!coding->has_content_light && light.size >= sizeof coding->content_light) {
        memcpy(&coding->content_light, light.bytes, sizeof coding->content_light);
        coding->has_content_light = true;
    }
    return coding->icc.size || blob_set(&coding->icc, profile.bytes, profile.size)
               ? 0
               : AVERROR(ENOMEM);
}

/* Whatever FFmpeg's manual says, its muxers and encoders use "TB" for top field first. */
static enum AVFieldOrder display_order(enum AVFieldOrder order)
{
    return order == AV_FIELD_TB ? AV_FIELD_TT : order == AV_FIELD_BT ? AV_FIELD_BB : order;
}

static void assume_colours(struct video_coding *coding, int width, int height)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(coding->format);
    if (!format || format->nb_components < 3 || format->flags & AV_PIX_FMT_FLAG_RGB)
        return;
    /* Zero, which would mean RGB, is what some writers leave in a tag that they do not fill. */
    if (coding->matrix == AVCOL_SPC_UNSPECIFIED || coding->matrix == AVCOL_SPC_RESERVED ||
        coding->matrix == AVCOL_SPC_RGB)
        coding->matrix = coding_is_hdr(coding) || coding->primaries == AVCOL_PRI_BT2020
                             ? AVCOL_SPC_BT2020_NCL
                             : matrix_by_size(width, height);
    if (coding->primaries != AVCOL_PRI_UNSPECIFIED)
        return;
    const bool is_601 =
        coding->matrix == AVCOL_SPC_SMPTE170M || coding->matrix == AVCOL_SPC_BT470BG;
    if (coding->matrix == AVCOL_SPC_BT2020_NCL || coding->matrix == AVCOL_SPC_BT2020_CL)
        coding->primaries = AVCOL_PRI_BT2020;
    else if (is_601 && height == 576)
        coding->primaries = AVCOL_PRI_BT470BG;
    else if (is_601 && (height == 480 || height == 486))
        coding->primaries = AVCOL_PRI_SMPTE170M;
}

int coding_from_stream(struct video_coding *coding, const AVStream *stream)
{
    const AVCodecParameters *coded = stream->codecpar;
    coding->codec = coded->codec_id;
    coding->profile = coded->profile;
    coding->format = coded->format;
    coding->range = coded->color_range;
    coding->matrix = coded->color_space;
    coding->primaries = coded->color_primaries;
    coding->transfer = coded->color_trc;
    coding->chroma_location = coded->chroma_location;
    coding->field_order = display_order(coded->field_order);
    assume_colours(coding, coded->width, coded->height);
    return adopt(coding, compat_stream_side_data(stream, AV_PKT_DATA_MASTERING_DISPLAY_METADATA),
                 compat_stream_side_data(stream, AV_PKT_DATA_CONTENT_LIGHT_LEVEL),
                 compat_stream_side_data(stream, AV_PKT_DATA_ICC_PROFILE));
}

/* The matrix shows the stored point (x, y) at (m[0] x + m[3] y, m[1] x + m[4] y). */
struct orientation orientation_from_matrix(struct side_data matrix)
{
    const int32_t *m = matrix.bytes;
    if (matrix.size < 9 * sizeof *m)
        return (struct orientation){0};
    if (llabs(m[1]) > llabs(m[0]))
        return (struct orientation){.transpose = true, .mirror_x = m[3] < 0, .mirror_y = m[1] < 0};
    return (struct orientation){.mirror_x = m[0] < 0, .mirror_y = m[4] < 0};
}

/* Looks at the pixels, since decoders may leave unused palette entries transparent. */
static enum AVPixelFormat format_of_palette(const AVFrame *frame)
{
    const uint32_t *colours = (const uint32_t *)frame->data[1];
    for (int y = 0; y < frame->height; y++)
        for (int x = 0; x < frame->width; x++)
            if (colours[frame_row(frame, 0, y)[x]] >> 24 != UINT8_MAX)
                return AV_PIX_FMT_RGBA;
    return AV_PIX_FMT_RGB24;
}

static bool has_transparency(const AVFrame *frame)
{
    enum { RUN = 256 };
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(frame->format);
    const int alpha = format->nb_components - 1;
    if (!pixel_format_has_alpha(frame->format) || format->flags & AV_PIX_FMT_FLAG_FLOAT)
        return false;
    /* Only the top 8 bits count: some encoders widen by a shift, so opaque is below the maximum. */
    const int spare_bits = FFMAX(format->comp[alpha].depth - 8, 0);
    const unsigned opaque = (1u << (format->comp[alpha].depth - spare_bits)) - 1;
    const uint8_t *planes[4] = {frame->data[0], frame->data[1], frame->data[2], frame->data[3]};
    for (int y = 0; y < frame->height; y++) {
        for (int x = 0; x < frame->width; x += RUN) {
            uint32_t samples[RUN];
            const int count = FFMIN(RUN, frame->width - x);
            av_read_image_line2(samples, planes, frame->linesize, format, x, y, alpha, count, 0,
                                sizeof *samples);
            for (int i = 0; i < count; i++)
                if (samples[i] >> spare_bits < opaque)
                    return true;
        }
    }
    return false;
}

int coding_complete(struct video_coding *coding, const AVFrame *first_frame)
{
    const bool has_palette = first_frame->format == AV_PIX_FMT_PAL8;
    if (has_palette)
        coding->format = format_of_palette(first_frame);
    coding->starts_transparent =
        has_palette ? pixel_format_has_alpha(coding->format) : has_transparency(first_frame);
    const enum AVFieldOrder order = compat_field_order(first_frame);
    if (order != AV_FIELD_PROGRESSIVE)
        coding->field_order = order;
    coding->has_hdr10_plus = frame_side_data(first_frame, AV_FRAME_DATA_DYNAMIC_HDR_PLUS).size;
    coding->has_hdr_vivid = frame_side_data(first_frame, AV_FRAME_DATA_DYNAMIC_HDR_VIVID).size;
    return adopt(coding, frame_side_data(first_frame, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA),
                 frame_side_data(first_frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL),
                 frame_side_data(first_frame, AV_FRAME_DATA_ICC_PROFILE));
}
