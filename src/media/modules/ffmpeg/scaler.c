#include "media/modules/ffmpeg/scaler.h"

#include <libavutil/intreadwrite.h>
#include <libswscale/swscale.h>

#include "media/convert.h"
#include "media/modules/ffmpeg/frame.h"

enum { ALPHA = 3 };

/* The size of its samples, or 0 unless they are all whole bytes or all whole words. */
static int sample_bytes(const AVPixFmtDescriptor *format)
{
    const int depth = format->comp[0].depth;
    if ((depth != 8 && depth != 16) ||
        format->flags & (AV_PIX_FMT_FLAG_BAYER | AV_PIX_FMT_FLAG_FLOAT))
        return 0;
    for (int c = 0; c < format->nb_components; c++)
        if (format->comp[c].depth != depth || format->comp[c].shift)
            return 0;
    return depth / 8;
}

/* Repacking moves samples unchanged from RGB, a palette or full-range grey to RGB of the same
 * depth. swscale would take some of those through YCbCr, and round them. */
static bool repack_is_possible(enum AVPixelFormat from, enum AVPixelFormat to)
{
    const AVPixFmtDescriptor *source = av_pix_fmt_desc_get(from), *target = av_pix_fmt_desc_get(to);
    return target->flags & AV_PIX_FMT_FLAG_RGB &&
           (source->flags & AV_PIX_FMT_FLAG_RGB || source->nb_components <= 2) &&
           sample_bytes(source) && sample_bytes(source) == sample_bytes(target);
}

static uint8_t *channel_row(const AVFrame *frame, const AVComponentDescriptor *channel, int y)
{
    return frame_row(frame, channel->plane, y) + channel->offset;
}

static void copy_bytes(uint8_t *to, int to_step, const uint8_t *from, int from_step, int count)
{
    for (ptrdiff_t x = 0; x < count; x++)
        to[x * to_step] = from[x * from_step];
}

static void look_up(uint8_t *to, int to_step, const uint8_t *indices, const uint8_t *palette,
                    int channel, int count)
{
    const int shift = channel == ALPHA ? 24 : 16 - 8 * channel;
    for (ptrdiff_t x = 0; x < count; x++)
        to[x * to_step] = (uint8_t)(AV_RN32(palette + 4 * indices[x]) >> shift);
}

/* Returns NULL for alpha if the format has none. */
static const AVComponentDescriptor *source_channel(const AVPixFmtDescriptor *format, int channel)
{
    if (channel == ALPHA)
        return format->nb_components % 2 ? NULL : &format->comp[format->nb_components - 1];
    return &format->comp[format->nb_components <= 2 ? 0 : channel];
}

/* For the size of `target`. Alpha that the source lacks is opaque. */
static void repack(AVFrame *target, const AVFrame *source, enum AVPixelFormat source_format)
{
    static const uint8_t opaque[2] = {0xff, 0xff};
    const AVPixFmtDescriptor *from = av_pix_fmt_desc_get(source_format);
    const AVPixFmtDescriptor *to = av_pix_fmt_desc_get(target->format);
    const int bytes = sample_bytes(to);
    const bool swapped = bytes == 2 && (from->flags ^ to->flags) & AV_PIX_FMT_FLAG_BE;
    const bool padded = to->comp[0].step == 4 * bytes && to->nb_components == 3;
    for (int y = 0; y < target->height; y++) {
        if (padded)
            memset(frame_row(target, 0, y), 0xff, (size_t)target->width * (size_t)to->comp[0].step);
        for (int c = 0; c < to->nb_components; c++) {
            const AVComponentDescriptor *channel = source_channel(from, c);
            const uint8_t *samples = channel ? channel_row(source, channel, y) : opaque;
            uint8_t *row = channel_row(target, &to->comp[c], y);
            if (from->flags & AV_PIX_FMT_FLAG_PAL)
                look_up(row, to->comp[c].step, channel_row(source, from->comp, y), source->data[1],
                        c, target->width);
            else
                for (int byte = 0; byte < bytes; byte++)
                    copy_bytes(row + byte, to->comp[c].step, samples + (byte ^ swapped),
                               channel ? channel->step : 0, target->width);
        }
    }
}

static bool same_size(const struct frame_layout *a, const struct frame_layout *b)
{
    return a->width == b->width && a->height == b->height;
}

static bool is_grey(const struct frame_layout *layout)
{
    return layout->format != AV_PIX_FMT_PAL8 &&
           av_pix_fmt_desc_get(layout->format)->nb_components <= 2;
}

/* The YCbCr matrix for `layout`, or that of `other` if it has none. */
static const int *coefficients(const struct frame_layout *layout, const struct frame_layout *other)
{
    const bool has_own = layout->matrix != AVCOL_SPC_RGB &&
                         layout->matrix != AVCOL_SPC_UNSPECIFIED && !is_grey(layout);
    return sws_getCoefficients(has_own ? layout->matrix : other->matrix);
}

static bool same_matrix(const struct frame_layout *a, const struct frame_layout *b)
{
    return is_grey(a) || is_grey(b) ||
           !memcmp(coefficients(a, b), coefficients(b, a), 4 * sizeof(int));
}

static bool same_layout(const struct frame_layout *a, const struct frame_layout *b)
{
    return same_size(a, b) && a->format == b->format && a->full_range == b->full_range &&
           same_matrix(a, b);
}

void scaler_release(struct scaler *scaler)
{
    sws_freeContext(scaler->context);
    scaler->context = NULL;
}

static int configure(struct scaler *scaler, const struct frame_layout *from,
                     const struct frame_layout *to, int fields)
{
    scaler_release(scaler);
    struct SwsContext *context = scaler->context = sws_alloc_context();
    if (!context)
        return AVERROR(ENOMEM);
    scaler->from = *from;
    scaler->to = *to;
    av_opt_set_int(context, "srcw", from->width, 0);
    av_opt_set_int(context, "srch", from->height / fields, 0);
    av_opt_set_int(context, "src_format", from->format, 0);
    av_opt_set_int(context, "src_range", from->full_range, 0);
    av_opt_set_int(context, "dstw", to->width, 0);
    av_opt_set_int(context, "dsth", to->height / fields, 0);
    av_opt_set_int(context, "dst_format", to->format, 0);
    av_opt_set_int(context, "dst_range", to->full_range, 0);
    av_opt_set_int(context, "sws_flags",
                   SWS_BICUBIC | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP, 0);
    const int status = sws_init_context(context, NULL, NULL);
    if (status < 0) {
        scaler_release(scaler);
        return status;
    }
    /* Left alone, swscale takes all YCbCr for BT.601. */
    const int *target = coefficients(to, from);
    sws_setColorspaceDetails(context, same_matrix(from, to) ? target : coefficients(from, to),
                             from->full_range, target, to->full_range, 0, 1 << 16, 1 << 16);
    return 0;
}

static int scale(struct scaler *scaler, AVFrame *target, const AVFrame *source,
                 const struct frame_layout *from, const struct frame_layout *to)
{
    /* Each field needs whole rows of chroma. */
    const bool separable = from->height % 4 == 0 && to->height % 4 == 0 &&
                           from->format != AV_PIX_FMT_PAL8 && to->format != AV_PIX_FMT_PAL8;
    const int fields = scaler->by_fields && separable ? 2 : 1;
    const bool is_ready = scaler->context && same_layout(from, &scaler->from) &&
                          from->matrix == scaler->from.matrix && same_layout(to, &scaler->to);
    int status = is_ready ? 0 : configure(scaler, from, to, fields);
    for (int field = 0; field < fields && status >= 0; field++) {
        const uint8_t *in[4];
        uint8_t *out[4];
        int in_stride[4], out_stride[4];
        for (int p = 0; p < 4; p++) {
            in[p] = source->data[p] ? frame_row(source, p, field) : NULL;
            out[p] = target->data[p] ? frame_row(target, p, field) : NULL;
            in_stride[p] = source->linesize[p] * fields;
            out_stride[p] = target->linesize[p] * fields;
        }
        status =
            sws_scale(scaler->context, in, in_stride, 0, from->height / fields, out, out_stride);
    }
    return status;
}

static int convert(struct scaler *scaler, AVFrame **frame, const struct frame_layout *from,
                   const struct frame_layout *to)
{
    if (same_layout(from, to))
        return 0;
    AVFrame *converted;
    int status = frame_new(&converted, to->width, to->height, to->format);
    if (status >= 0 && same_size(from, to) && from->full_range &&
        repack_is_possible(from->format, to->format))
        repack(converted, *frame, from->format);
    else if (status >= 0)
        status = scale(scaler, converted, *frame, from, to);
    if (status >= 0)
        FFSWAP(AVFrame *, *frame, converted);
    av_frame_free(&converted);
    return FFMIN(status, 0);
}

static bool is_limited_grey(const struct frame_layout *layout)
{
    return !layout->full_range && is_grey(layout) &&
           pixel_format_for_carving(layout->format, false) == layout->format;
}

/* Replaces *frame, which is planar grey, with one of the other range. */
static int change_grey_range(AVFrame **frame, const struct frame_layout *layout, bool to_full)
{
    AVFrame *changed;
    const int status = frame_new(&changed, layout->width, layout->height, layout->format);
    if (status < 0)
        return status;
    const int depth = av_pix_fmt_desc_get(layout->format)->comp[0].depth;
    const unsigned black = 16u << (depth - 8), span = 219u << (depth - 8), full = (1u << depth) - 1;
    for (int y = 0; y < layout->height; y++) {
        const uint8_t *in = frame_row(*frame, 0, y);
        uint8_t *out = frame_row(changed, 0, y);
        for (int x = 0; x < layout->width; x++) {
            const unsigned value = sample_get(in, depth, x);
            sample_set(out, depth, x,
                       to_full ? sample_to_full_range(value, depth, depth)
                               : black + (value * span + full / 2) / full);
        }
    }
    av_frame_free(frame);
    *frame = changed;
    return 0;
}

/* On most of its paths swscale takes grey for full range, whatever it is told. */
int scaler_conform(struct scaler *scaler, AVFrame **frame, const struct frame_layout *from,
                   const struct frame_layout *to)
{
    struct frame_layout source = *from, target = *to;
    const bool from_limited = is_limited_grey(from), to_limited = is_limited_grey(to);
    source.full_range |= from_limited;
    target.full_range |= to_limited;
    int status = from_limited && !to_limited ? change_grey_range(frame, from, true) : 0;
    if (!status)
        status = convert(scaler, frame, &source, &target);
    return !status && to_limited && !from_limited ? change_grey_range(frame, to, false) : status;
}
