#include "media/modules/ffmpeg/animation/raw_stream.h"

#include <libavutil/imgutils.h>

int raw_stream_describe(AVFormatContext **out, struct reporter *reporter,
                        const struct raw_stream *raw)
{
    AVFormatContext *container = *out = avformat_alloc_context();
    AVStream *stream = container ? avformat_new_stream(container, NULL) : NULL;
    if (!stream || (raw->icc_profile.size &&
                    compat_add_side_data(stream, AV_PKT_DATA_ICC_PROFILE, raw->icc_profile) < 0))
        return fail_no_memory(reporter);
    if (!(container->iformat = av_find_input_format("rawvideo")))
        return fail_input(reporter, "this FFmpeg cannot read raw video");
    stream->codecpar->codec_type = AVMEDIA_TYPE_VIDEO;
    stream->codecpar->codec_id = AV_CODEC_ID_RAWVIDEO;
    stream->codecpar->width = raw->width;
    stream->codecpar->height = raw->height;
    stream->codecpar->format = raw->format;
    stream->time_base = raw->time_base;
    stream->r_frame_rate = stream->avg_frame_rate = raw->frame_rate;
    stream->nb_frames = raw->frames;
    stream->start_time = container->start_time = 0;
    stream->duration = raw->duration;
    container->duration = av_rescale_q(raw->duration, raw->time_base, AV_TIME_BASE_Q);
    return 0;
}

bool raw_stream_pack(AVPacket *packet, const AVFrame *picture)
{
    const int size = av_image_get_buffer_size(picture->format, picture->width, picture->height, 1);
    if (size < 0 || av_new_packet(packet, size) < 0)
        return false;
    av_image_copy_to_buffer(packet->data, size, (const uint8_t *const *)picture->data,
                            picture->linesize, picture->format, picture->width, picture->height, 1);
    packet->stream_index = 0;
    packet->flags = AV_PKT_FLAG_KEY;
    return true;
}
