#include "media/modules/ffmpeg/output/writer.h"

#include "media/modules/ffmpeg/output/losses.h"

/* Drift under this many seconds is tolerated, so that jitter repeats or drops no frame. */
static const AVRational unnoticed_drift = {1, 4};

int writer_open(struct writer *writer, const struct destination *destination,
                const struct video_input *input, const struct frame_layout *layout,
                enum picture_edit edit, int threads)
{
    writer->layout = *layout;
    writer->width = layout->width;
    writer->height = layout->height;
    if (!destination->file)
        return 0;
    if (animation_format_of(destination->format)) {
        if (animation_writer_open(&writer->animation, destination, input, layout, edit))
            return -1;
        return video_losses_warn(destination, input, NULL);
    }
    if (!(writer->packet = av_packet_alloc()))
        return fail_no_memory(destination->reporter);
    if (encoder_open(&writer->encoder, destination, input, layout, threads))
        return -1;
    writer->width = writer->encoder.coded.width;
    writer->height = writer->encoder.coded.height;
    writer->time_base = input->time_base;
    /* An animation's long delay is a frame shown many times, and nothing is lost by that. */
    writer->warns_of_drift = !input->animation;
    if (!input->animation)
        writer->max_drift =
            av_rescale_q_rnd(1, unnoticed_drift, av_inv_q(input->frame_rate), AV_ROUND_DOWN);
    if (muxer_plan(&writer->muxer, destination, input, writer->encoder.context, edit) ||
        video_losses_warn(destination, input, &writer->muxer))
        return -1;
    return muxer_write_header(&writer->muxer);
}

static int encode_frame(struct writer *writer, AVFrame *frame, struct interval time)
{
    int status = encoder_send(&writer->encoder, frame, time);
    while (!status && (status = encoder_receive(&writer->encoder, writer->packet)) > 0)
        status = muxer_write_video(&writer->muxer, writer->packet);
    return status;
}

/* How many times a frame must be written for the output to keep time. */
static int64_t count_copies(struct writer *writer, struct interval time, int64_t until)
{
    const struct encoder *encoder = &writer->encoder;
    const AVRational period = encoder->context->time_base;
    if (!encoder->frames)
        writer->origin = time.start;
    const int64_t due =
        av_rescale_q(av_sat_sub64(until, writer->origin), writer->time_base, period);
    const int64_t copies = av_clip64(av_sat_sub64(due, encoder->frames), INT_MIN, INT_MAX);
    if (FFABS(copies - 1) <= writer->max_drift || (!encoder->frames && copies < 1))
        return 1;

    if (writer->warns_of_drift)
        reporter_log(encoder->reporter, SC_LOG_WARNING,
                     "y4m cannot hold a varying frame rate; frames are repeated or dropped to keep "
                     "time at %.4g a second (see --fps)",
                     1 / av_q2d(period));
    writer->warns_of_drift = false;
    writer->max_drift = 0;
    if (copies <= MAX_FRAME_REPEATS)
        return copies;
    writer->origin =
        av_sat_sub64(until, av_rescale_q(encoder->frames + 1, period, writer->time_base));
    return 1;
}

static int encode_at_fixed_rate(struct writer *writer, AVFrame *frame, struct interval time,
                                int64_t until)
{
    struct encoder *encoder = &writer->encoder;
    int status = 0;
    for (int64_t copies = count_copies(writer, time, until); !status && copies > 0; copies--) {
        time = (struct interval){encoder->frames, 1};
        if (copies == 1)
            return encode_frame(writer, frame, time);
        AVFrame *copy = av_frame_clone(frame);
        if (copy && av_frame_make_writable(copy) < 0) /* the encoder may flatten it */
            av_frame_free(&copy);
        status = copy ? encode_frame(writer, copy, time) : fail_no_memory(encoder->reporter);
    }
    av_frame_free(&frame);
    return status;
}

int writer_put_frame(struct writer *writer, AVFrame *frame, struct interval time, int64_t until)
{
    if (frame && writer->animation.format)
        return animation_writer_put(&writer->animation, frame, time);
    if (frame && writer->encoder.fixed_rate)
        return encode_at_fixed_rate(writer, frame, time, until);
    if (writer->packet)
        return encode_frame(writer, frame, time);
    av_frame_free(&frame);
    return 0;
}

int writer_finish(struct writer *writer)
{
    if (writer->animation.format)
        return animation_writer_finish(&writer->animation);
    return writer->packet ? muxer_finish(&writer->muxer) : 0;
}

void writer_close(struct writer *writer)
{
    animation_writer_close(&writer->animation);
    encoder_close(&writer->encoder);
    muxer_close(&writer->muxer);
    av_packet_free(&writer->packet);
}
