#include "media/video/writer.h"

static struct frame_layout product_layout(const struct frame_layout *source, bool is_view,
                                          const sc_params *params)
{
    if (is_view)
        return layout_in_format(*source, AV_PIX_FMT_RGB24);
    struct frame_layout carved = *source;
    carved.width = params->width ? params->width : source->width;
    carved.height = params->height ? params->height : source->height;
    return carved;
}

int writer_open(struct writer *writer, const struct destination *destination,
                const struct video_input *input, const sc_params *params, int threads)
{
    writer->layout = product_layout(&input->upright, destination->is_view, params);
    writer->width = writer->layout.width;
    writer->height = writer->layout.height;
    if (!destination->file)
        return 0;
    if (!(writer->packet = av_packet_alloc()))
        return fail_no_memory(destination->reporter);
    if (encoder_open(&writer->encoder, destination, input, &writer->layout, threads))
        return -1;
    writer->width = writer->encoder.coded.width;
    writer->height = writer->encoder.coded.height;
    return muxer_open(&writer->muxer, destination, input, writer->encoder.context);
}

int writer_put_frame(struct writer *writer, AVFrame *frame, struct span time)
{
    if (!writer->packet) {
        av_frame_free(&frame);
        return 0;
    }
    int status = encoder_send(&writer->encoder, frame, time);
    while (!status && (status = encoder_receive(&writer->encoder, writer->packet)) > 0)
        status = muxer_write_video(&writer->muxer, writer->packet);
    return status;
}

int writer_finish(struct writer *writer)
{
    return writer->packet ? muxer_finish(&writer->muxer) : 0;
}

void writer_close(struct writer *writer)
{
    encoder_close(&writer->encoder);
    muxer_close(&writer->muxer);
    av_packet_free(&writer->packet);
}
