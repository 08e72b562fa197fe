#include "media/modules/ffmpeg/output/writer.h"

int writer_open(struct writer *writer, const struct destination *destination,
                const struct video_input *input, const struct frame_layout *layout, int threads)
{
    writer->layout = *layout;
    writer->width = writer->layout.width;
    writer->height = writer->layout.height;
    if (!destination->file)
        return 0;
    if (animation_format_of(destination->format))
        return animation_writer_open(&writer->animation, destination, input, &writer->layout);
    if (!(writer->packet = av_packet_alloc()))
        return fail_no_memory(destination->reporter);
    if (encoder_open(&writer->encoder, destination, input, &writer->layout, threads))
        return -1;
    writer->width = writer->encoder.coded.width;
    writer->height = writer->encoder.coded.height;
    writer->repeats_frames = input->animation && writer->encoder.fixed_rate;
    return muxer_open(&writer->muxer, destination, input, writer->encoder.context);
}

static int encode_frame(struct writer *writer, AVFrame *frame, struct span time)
{
    int status = encoder_send(&writer->encoder, frame, time);
    while (!status && (status = encoder_receive(&writer->encoder, writer->packet)) > 0)
        status = muxer_write_video(&writer->muxer, writer->packet);
    return status;
}

/* At a fixed rate, a long delay is a frame shown many times. */
static int encode_repeatedly(struct writer *writer, AVFrame *frame, struct span time)
{
    struct encoder *encoder = &writer->encoder;
    const int64_t end = av_rescale_q(time.start + time.duration, encoder->source_time_base,
                                     encoder->context->time_base);
    int status = 0;
    while (!status && encoder->frames < end) {
        time.start =
            av_rescale_q(encoder->frames, encoder->context->time_base, encoder->source_time_base);
        AVFrame *copy = av_frame_clone(frame);
        if (copy && av_frame_make_writable(copy) < 0) /* the encoder may flatten it */
            av_frame_free(&copy);
        status = copy ? encode_frame(writer, copy, time) : fail_no_memory(encoder->reporter);
    }
    av_frame_free(&frame);
    return status;
}

int writer_put_frame(struct writer *writer, AVFrame *frame, struct span time)
{
    if (frame && writer->animation.format)
        return animation_writer_put(&writer->animation, frame, time);
    if (frame && writer->repeats_frames)
        return encode_repeatedly(writer, frame, time);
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
