#include "media/modules/ffmpeg/frame.h"

int frame_new(AVFrame **out, int width, int height, enum AVPixelFormat format)
{
    AVFrame *frame = *out = av_frame_alloc();
    if (!frame)
        return AVERROR(ENOMEM);
    frame->width = width;
    frame->height = height;
    frame->format = format;
    const int status = av_frame_get_buffer(frame, 0);
    if (status < 0)
        av_frame_free(out);
    return status;
}

static int compress(AVPacket *packet, const AVFrame *frame, AVCodecContext *context,
                    const char *options)
{
    context->width = frame->width;
    context->height = frame->height;
    context->pix_fmt = frame->format;
    context->time_base = (AVRational){1, 1};
    context->color_range = frame->color_range;
    context->sample_aspect_ratio = frame->sample_aspect_ratio;
    int status = av_set_options_string(context, options, "=", ":");
    if (status >= 0)
        status = avcodec_open2(context, NULL, NULL);
    if (status >= 0)
        status = avcodec_send_frame(context, frame);
    return status < 0 ? status : avcodec_receive_packet(context, packet);
}

int frame_compress(AVPacket **out, const AVFrame *frame, enum AVCodecID id, const char *options)
{
    const AVCodec *codec = avcodec_find_encoder(id);
    AVCodecContext *context = avcodec_alloc_context3(codec);
    *out = av_packet_alloc();
    const int status = !codec            ? AVERROR_ENCODER_NOT_FOUND
                       : context && *out ? compress(*out, frame, context, options)
                                         : AVERROR(ENOMEM);
    avcodec_free_context(&context);
    if (status < 0)
        av_packet_free(out);
    return status;
}
