#include "media/video/side_trim.h"

#include <libavutil/avstring.h>

/* Uncompressed sound can be cut at any sample. For other streams this is 0. */
static int bytes_per_instant(const AVCodecParameters *coded)
{
    const char *name = avcodec_get_name(coded->codec_id);
    if (!av_strstart(name, "pcm_", NULL) || strstr(name, "planar") || coded->sample_rate <= 0)
        return 0;
    return av_get_exact_bits_per_sample(coded->codec_id) / 8 * coded->ch_layout.nb_channels;
}

/* Of the packet's first `ticks`. */
static int pcm_bytes(const AVPacket *packet, const AVStream *stream, int64_t ticks)
{
    const int unit = bytes_per_instant(stream->codecpar);
    const int64_t samples =
        av_rescale_q(ticks, stream->time_base, (AVRational){1, stream->codecpar->sample_rate});
    return unit > 0 ? (int)av_clip64(samples, 0, packet->size / unit) * unit : 0;
}

bool trim_sound_start(AVPacket *packet, const AVStream *stream, bool keeps_lead_in)
{
    if (packet->pts == AV_NOPTS_VALUE || packet->pts >= 0)
        return true;
    if (bytes_per_instant(stream->codecpar) <= 0) {
        const int64_t end = av_sat_add64(packet->pts, packet->duration);
        return keeps_lead_in && av_sat_add64(end, packet->duration) > 0;
    }
    const int cut = pcm_bytes(packet, stream, -packet->pts);
    packet->data += cut;
    packet->size -= cut;
    packet->duration = FFMAX(av_sat_add64(packet->duration, packet->pts), 0);
    packet->pts = packet->dts = 0;
    return packet->size > 0;
}

bool trim_end(AVPacket *packet, const AVStream *stream, int64_t end)
{
    const int64_t room = av_sat_sub64(end, packet->pts);
    if (room <= 0)
        return false;
    if (packet->duration <= room)
        return true;
    packet->duration = room;
    if (bytes_per_instant(stream->codecpar) > 0)
        packet->size = pcm_bytes(packet, stream, room);
    return packet->size > 0;
}
