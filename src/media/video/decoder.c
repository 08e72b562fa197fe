#include "media/video/decoder.h"

int decoder_open(struct decoder *decoder, const struct video_input *input, int threads)
{
    decoder->input = input;
    decoder->origin = video_input_origin(input, input->time_base);
    decoder->timeline = timeline_start(
        input->time_base, av_rescale_q(1, av_inv_q(input->frame_rate), input->time_base));

    AVCodecContext *context = decoder->context = avcodec_alloc_context3(input->codec);
    if (!context || avcodec_parameters_to_context(context, input->stream->codecpar) < 0)
        return fail_no_memory(input->reporter);
    context->pkt_timebase = input->time_base;
    context->thread_count = threads;
    const int status = avcodec_open2(context, input->codec, NULL);
    if (status < 0)
        return fail_input(input->reporter, "cannot start the %s decoder: %s", input->codec->name,
                          av_err2str(status));
    return 0;
}

/* A few bad packets are ordinary in a capture, so only a lack of memory ends the job. */
static int tolerate_damage(struct decoder *decoder, int status)
{
    if (status == AVERROR(ENOMEM))
        return fail_no_memory(decoder->input->reporter);
    decoder->damaged++;
    return 0;
}

int decoder_send(struct decoder *decoder, const AVPacket *packet)
{
    const int status = avcodec_send_packet(decoder->context, packet);
    return status < 0 ? tolerate_damage(decoder, status) : 0;
}

static int make_carvable(struct decoder *decoder, AVFrame **frame)
{
    const struct video_input *input = decoder->input;
    const AVFrame *decoded = *frame;
    /* The size and format may change at any frame; all are brought to those of the header. */
    const struct frame_layout layout =
        layout_from_tags(decoded->width, decoded->height, decoded->format, decoded->color_range,
                         decoded->colorspace);
    const int status = scaler_conform(&decoder->scaler, frame, &layout, &input->stored);
    if (status < 0)
        return fail_input(input->reporter, "cannot convert %s frames: %s",
                          av_get_pix_fmt_name(layout.format), av_err2str(status));
    if (orientation_is_upright(input->orientation))
        return 0;

    /* The pixels are turned, not the tag kept, because some containers have no such tag. */
    const sc_picture stored = picture_of_frame(*frame, &input->stored);
    sc_picture *upright = orientation_apply(&stored, input->orientation);
    av_frame_free(frame);
    if (!upright || !(*frame = frame_of_picture(upright, input->upright.format)))
        return fail_no_memory(input->reporter);
    return 0;
}

/* Returns 1 with a frame, 0 without, or -1. */
static int receive_despite_damage(struct decoder *decoder, AVFrame *frame)
{
    /* Each decoding thread may report one error; a decoder that reports more is stuck. */
    for (int errors = 0; errors <= decoder->context->thread_count + 1; errors++) {
        const int status = avcodec_receive_frame(decoder->context, frame);
        if (status >= 0)
            return 1;
        if (status == AVERROR(EAGAIN) || status == AVERROR_EOF)
            break;
        if (tolerate_damage(decoder, status))
            return -1;
    }
    return 0;
}

int decoder_receive(struct decoder *decoder, AVFrame **out, struct span *time)
{
    AVFrame *frame = av_frame_alloc();
    int status =
        frame ? receive_despite_damage(decoder, frame) : fail_no_memory(decoder->input->reporter);
    *out = NULL;
    if (status > 0) {
        decoder->frames++;
        decoder->damaged += frame->decode_error_flags || frame->flags & AV_FRAME_FLAG_CORRUPT;
        const struct span stamped = {timeline_shift(frame->best_effort_timestamp, decoder->origin),
                                     compat_frame_duration(frame)};
        *time = timeline_place(&decoder->timeline, stamped);
        if (!(status = make_carvable(decoder, &frame)))
            FFSWAP(AVFrame *, *out, frame);
    }
    av_frame_free(&frame);
    return status;
}

int decoder_conclude(const struct decoder *decoder)
{
    struct reporter *reporter = decoder->input->reporter;
    if (!decoder->frames)
        return fail_input(reporter, "is damaged or cut short: no frame can be decoded");
    if (decoder->damaged)
        reporter_log(reporter, SC_LOG_WARNING, "damaged frames in the video: %" PRId64,
                     decoder->damaged);
    return 0;
}

void decoder_close(struct decoder *decoder)
{
    avcodec_free_context(&decoder->context);
    scaler_release(&decoder->scaler);
}
