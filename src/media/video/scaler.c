#include "media/video/scaler.h"

#include <libswscale/swscale.h>

static bool same_storage(const struct frame_layout *a, const struct frame_layout *b)
{
    return a->width == b->width && a->height == b->height && a->format == b->format;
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
    av_opt_set_int(context, "srcw", from->width, 0);
    av_opt_set_int(context, "srch", from->height, 0);
    av_opt_set_int(context, "src_format", from->format, 0);
    av_opt_set_int(context, "src_range", from->full_range, 0);
    av_opt_set_int(context, "dstw", to->width, 0);
    av_opt_set_int(context, "dsth", to->height, 0);
    av_opt_set_int(context, "dst_format", to->format, 0);
    av_opt_set_int(context, "dst_range", to->full_range, 0);
    av_opt_set_int(context, "sws_flags", SWS_BICUBIC | SWS_ACCURATE_RND, 0);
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

int scaler_conform(struct scaler *scaler, AVFrame **frame, const struct frame_layout *from,
                   const struct frame_layout *to)
{
    if (same_storage(from, to))
        return 0;
    int status = 0;
    if (!scaler->context || !same_storage(from, &scaler->from))
        status = configure(scaler, from, to);
    if (status < 0)
        return status;

    AVFrame *converted = av_frame_alloc();
    if (!converted)
        return AVERROR(ENOMEM);
    converted->width = to->width;
    converted->height = to->height;
    converted->format = to->format;
    status = av_frame_get_buffer(converted, 0);
    if (status >= 0)
        status =
            sws_scale(scaler->context, (const uint8_t *const *)(*frame)->data, (*frame)->linesize,
                      0, from->height, converted->data, converted->linesize);
    if (status >= 0)
        FFSWAP(AVFrame *, *frame, converted);
    av_frame_free(&converted);
    return FFMIN(status, 0);
}
