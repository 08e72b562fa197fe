#include "media/modules/ffmpeg/input/input.h"

bool video_input_has_stream(const struct video_input *input, enum AVMediaType type)
{
    for (unsigned i = 0; i < input->container->nb_streams; i++)
        if (input->container->streams[i]->codecpar->codec_type == type)
            return true;
    return false;
}

bool video_input_is_random_access(const struct video_input *input, const AVPacket *packet,
                                  int64_t time)
{
    if ((packet->flags & (AV_PKT_FLAG_KEY | AV_PKT_FLAG_DISCARD)) != AV_PKT_FLAG_KEY)
        return false;
    if (packet->pts != AV_NOPTS_VALUE)
        return video_input_time(input, input->stream, packet->pts) <= time;
    /* AVI tells only when a frame is decoded, and it may be shown several frames later. */
    return packet->dts != AV_NOPTS_VALUE && video_input_time(input, input->stream, packet->dts) <=
                                                time - video_input_ticks(input, 1);
}
