#include "media/video/scaler.h"

#include <libswscale/swscale.h>

#include "media/video/frame.h"
#include "media/video/scaler_repack.h"

static bool same_size(const struct frame_layout *a, const struct frame_layout *b)
{
    return a->width == b->width && a->height == b->height;
}

static bool same_layout(const struct frame_layout *a, const struct frame_layout *b)
{
    return same_size(a, b) && a->format == b->format && a->full_range == b->full_range;
}

/* Each field needs whole rows of chroma. */
static int field_count(const struct scaler *scaler, const struct frame_layout *from,
                       const struct frame_layout *to)
{
    const bool separable = from->height % 4 == 0 && to->height % 4 == 0 &&
                           from->format != AV_PIX_FMT_PAL8 && to->format != AV_PIX_FMT_PAL8;
    return scaler->by_fields && separable ? 2 : 1;
}

void scaler_release(struct scaler *scaler)
{
    sws_freeContext(scaler->context);
    scaler->context = NULL;
}

static int configure(struct scaler *scaler, const struct frame_layout *from,
                     const struct frame_layout *to)
{
    scaler_release(scaler);
    struct SwsContext *context = scaler->context = sws_alloc_context();
    if (!context)
        return AVERROR(ENOMEM);
    scaler->from = *from;
    const int fields = field_count(scaler, from, to);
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
    const int *matrix =
        sws_getCoefficients(to->matrix == AVCOL_SPC_RGB ? from->matrix : to->matrix);
    sws_setColorspaceDetails(context, matrix, from->full_range, matrix, to->full_range, 0, 1 << 16,
                             1 << 16);
    return 0;
}

static int scale(struct scaler *scaler, AVFrame *target, const AVFrame *source,
                 const struct frame_layout *from, const struct frame_layout *to)
{
    const int fields = field_count(scaler, from, to);
    int status =
        scaler->context && same_layout(from, &scaler->from) ? 0 : configure(scaler, from, to);
    for (int field = 0; field < fields && status >= 0; field++) {
        const uint8_t *in[4];
        uint8_t *out[4];
        int in_stride[4], out_stride[4];
        for (int p = 0; p < 4; p++) {
            in[p] =
                field && source->data[p] ? source->data[p] + source->linesize[p] : source->data[p];
            out[p] =
                field && target->data[p] ? target->data[p] + target->linesize[p] : target->data[p];
            in_stride[p] = source->linesize[p] * fields;
            out_stride[p] = target->linesize[p] * fields;
        }
        status =
            sws_scale(scaler->context, in, in_stride, 0, from->height / fields, out, out_stride);
    }
    return status;
}

int scaler_conform(struct scaler *scaler, AVFrame **frame, const struct frame_layout *from,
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
