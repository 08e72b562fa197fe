#include "media/modules/ffmpeg/input/splicer.h"

#include "media/modules/ffmpeg/timeline.h"

/* A leap is a gap far longer than any normal pause between packets. */
enum { LEAP_US = 10 * AV_TIME_BASE, MAX_DENSE_STEP_US = AV_TIME_BASE / 2 };

/* A stream may lag the others by any amount, as it does behind a slow encoder. */
static bool steps_back(const struct splicer_stream *own, int64_t time_us)
{
    return own->started && av_sat_sub64(own->latest_us, time_us) >= LEAP_US;
}

static bool continues(const struct splicer *splicer, const struct splicer_stream *own,
                      int64_t time_us)
{
    return !steps_back(own, time_us) && av_sat_sub64(time_us, splicer->end_us) < LEAP_US;
}

static int64_t choose_offset(struct splicer *splicer, const struct splicer_stream *own,
                             int64_t stamp_us)
{
    const int64_t time_us = av_sat_add64(stamp_us, splicer->offset_us);
    if (!splicer->started || continues(splicer, own, time_us))
        return splicer->offset_us;
    /* Packets of the old clock may trail the first of the new. */
    if (own->started &&
        continues(splicer, own, av_sat_add64(stamp_us, splicer->previous_offset_us)))
        return splicer->previous_offset_us;
    /* A sparse stream, such as a slide show, may leap forward without any new clock. */
    if (!steps_back(own, time_us) && !(own->started ? own->is_dense : splicer->has_dense_stream))
        return splicer->offset_us;
    splicer->previous_offset_us = splicer->offset_us;
    return splicer->offset_us = av_sat_sub64(splicer->end_us, stamp_us);
}

/* Gives the packet's offset. */
static int64_t follow_clock(struct splicer *splicer, const AVStream *stream, const AVPacket *packet)
{
    struct splicer_stream *own = &splicer->streams[FFMIN(stream->index, SPLICER_STREAMS - 1)];
    const int64_t stamp_us = av_rescale_q(packet->dts, stream->time_base, AV_TIME_BASE_Q);
    const int64_t offset_us = choose_offset(splicer, own, stamp_us);
    const int64_t time_us = av_sat_add64(stamp_us, offset_us);
    const int64_t end_us =
        av_sat_add64(time_us, av_rescale_q(packet->duration, stream->time_base, AV_TIME_BASE_Q));
    own->is_dense = own->started && av_sat_sub64(time_us, own->latest_us) <= MAX_DENSE_STEP_US;
    own->latest_us = time_us;
    splicer->has_dense_stream |= own->is_dense;
    splicer->end_us = splicer->started ? FFMAX(splicer->end_us, end_us) : end_us;
    splicer->started = own->started = true;
    return offset_us;
}

void splicer_adjust(struct splicer *splicer, const AVStream *stream, AVPacket *packet)
{
    const enum AVMediaType type = stream->codecpar->codec_type;
    const bool tells_time =
        packet->dts != AV_NOPTS_VALUE && (type == AVMEDIA_TYPE_VIDEO || type == AVMEDIA_TYPE_AUDIO);
    const int64_t offset_us =
        tells_time ? follow_clock(splicer, stream, packet) : splicer->offset_us;
    const int64_t origin =
        av_sat_sub64(0, av_rescale_q(offset_us, AV_TIME_BASE_Q, stream->time_base));
    packet->pts = timeline_shift(packet->pts, origin);
    packet->dts = timeline_shift(packet->dts, origin);
}
