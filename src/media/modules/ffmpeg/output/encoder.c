#include "media/modules/ffmpeg/output/encoder.h"

#include <string.h>

#include "media/modules/ffmpeg/captions.h"

static int remember_time(struct encoder *encoder, struct interval time)
{
    struct interval *pending =
        av_fast_realloc(encoder->pending, &encoder->pending_bytes,
                        (size_t)(encoder->pending_count + 1) * sizeof *pending);
    if (!pending)
        return AVERROR(ENOMEM);
    encoder->pending = pending;
    /* A frame lasts until the next; its own claim is only needed for the last. */
    if (encoder->pending_count) {
        struct interval *previous = &pending[encoder->pending_count - 1];
        previous->duration = FFMIN(previous->duration, av_sat_sub64(time.start, previous->start));
    }
    pending[encoder->pending_count++] = time;
    return 0;
}

static int64_t recall_duration(struct encoder *encoder, int64_t start)
{
    struct interval *pending = encoder->pending;
    for (int i = 0; i < encoder->pending_count; i++) {
        if (pending[i].start == start) {
            const int64_t duration = pending[i].duration;
            encoder->pending_count--;
            memmove(pending + i, pending + i + 1,
                    (size_t)(encoder->pending_count - i) * sizeof *pending);
            return duration;
        }
    }
    return 0;
}

static void label_frame(AVFrame *frame, const AVCodecContext *context, int64_t start)
{
    frame->pts = start;
    frame->width = context->width; /* drops an odd line, if that is needed */
    frame->height = context->height;
    frame->quality = context->global_quality;
    frame->sample_aspect_ratio = context->sample_aspect_ratio;
    frame->color_range = context->color_range;
    frame->colorspace = context->colorspace;
    frame->color_primaries = context->color_primaries;
    frame->color_trc = context->color_trc;
    frame->chroma_location = context->chroma_sample_location;
    compat_set_field_order(frame, context->field_order);
}

static unsigned sample_at(const sc_picture *picture, int plane, int x, int y)
{
    return sample_get(sc_picture_row(picture, plane, y), picture->depth, x);
}

/* Gives a hidden pixel the colour of a visible neighbour, so that subsampling cannot mix its own
 * into an edge. */
static void borrow_colour(const sc_picture *picture, int x, int y)
{
    enum { ALPHA_PLANE = 3 };
    if (sample_at(picture, ALPHA_PLANE, x, y))
        return;
    for (int row = y ? y - 1 : 0; row <= y + 1 && row < picture->height; row++) {
        for (int at = x ? x - 1 : 0; at <= x + 1 && at < picture->width; at++) {
            if (!sample_at(picture, ALPHA_PLANE, at, row))
                continue;
            for (int plane = 0; plane < ALPHA_PLANE; plane++)
                sample_set(sc_picture_row(picture, plane, y), picture->depth, x,
                           sample_at(picture, plane, at, row));
            return;
        }
    }
}

static void prepare_alpha(struct encoder *encoder, AVFrame *frame)
{
    if (!pixel_format_has_alpha(encoder->carved.format))
        return;
    sc_picture picture = picture_of_frame(frame, &encoder->carved);
    if (pixel_format_has_alpha(encoder->coded.format)) {
        if (!picture.chroma_shift_x && av_pix_fmt_desc_get(encoder->coded.format)->log2_chroma_w)
            for (int y = 0; y < picture.height; y++)
                for (int x = 0; x < picture.width; x++)
                    borrow_colour(&picture, x, y);
    } else if (convert_flatten(&picture, encoder->ground) && !encoder->warned_of_transparency) {
        reporter_log(encoder->reporter, SC_LOG_WARNING,
                     "the output cannot hold transparency; it becomes white");
        encoder->warned_of_transparency = true;
    }
}

/* Replaces *frame with what the codec takes. Returns 0 or an AVERROR. */
static int convert_frame(struct encoder *encoder, AVFrame **frame)
{
    if (encoder->loses_captions && captions_are_present(*frame)) {
        reporter_log(encoder->reporter, SC_LOG_WARNING,
                     "%s cannot write closed captions; they are left out",
                     encoder->fixed_rate ? "y4m" : encoder->context->codec->name);
        encoder->loses_captions = false;
    }
    AVBufferRef *captions = captions_take(*frame);
    prepare_alpha(encoder, *frame);
    int status = srgb_converter_apply(&encoder->tone_mapper, frame);
    if (status >= 0)
        status = scaler_conform(&encoder->scaler, frame, &encoder->toned, &encoder->coded);
    if (status >= 0)
        status = captions_append(*frame, captions);
    av_buffer_unref(&captions);
    return status;
}

static int fail_encoding(const struct encoder *encoder, int status)
{
    return fail_output(encoder->reporter, "%s failed: %s", encoder->context->codec->name,
                       av_err2str(status));
}

int encoder_send(struct encoder *encoder, AVFrame *frame, struct interval time)
{
    int status = 0;
    if (frame) {
        status = convert_frame(encoder, &frame);
        if (status >= 0)
            status = remember_time(encoder, time);
        label_frame(frame, encoder->context,
                    encoder->info->counts_frames ? encoder->frames : time.start);
        encoder->frames++;
    }
    frame_hand_over(frame);
    if (status >= 0)
        status = avcodec_send_frame(encoder->context, frame);
    av_frame_free(&frame);
    return status < 0 ? fail_encoding(encoder, status) : 0;
}

int encoder_receive(struct encoder *encoder, AVPacket *packet)
{
    const int status = avcodec_receive_packet(encoder->context, packet);
    if (status == AVERROR(EAGAIN) || status == AVERROR_EOF)
        return 0;
    if (status < 0)
        return fail_encoding(encoder, status);
    if (encoder->info->counts_frames && encoder->pending_count)
        packet->pts = packet->dts = encoder->pending[0].start;
    packet->duration = recall_duration(encoder, packet->pts);
    return 1;
}

void encoder_close(struct encoder *encoder)
{
    avcodec_free_context(&encoder->context);
    scaler_release(&encoder->scaler);
    srgb_converter_close(&encoder->tone_mapper);
    av_freep(&encoder->pending);
}
