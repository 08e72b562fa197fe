#include "media/modules/ffmpeg/input/seek.h"

#include "media/modules/ffmpeg/input/packet_feed.h"

enum {
    /* Audio or a subtitle that begins this long before the excerpt may still reach into it. */
    SOUND_MARGIN_SECONDS = 1,
    SUBTITLE_MARGIN_SECONDS = 30,
    /* Without an index a seek lands between key frames, and is tried again from further back. */
    MAX_RETREAT_SECONDS = 256,
    /* If no sound comes within this long of the start, the seek may have skipped it all. */
    MAX_SOUND_WAIT_SECONDS = 64,
    CLOCK_SAMPLES = 16,
};

/* Seeks to about the key frame before `time`. After a failure the position is unknown. */
static bool seek_roughly(struct video_input *input, int64_t time)
{
    const AVRational time_base = input->stream->time_base;
    const int64_t stamp = av_sat_add64(av_rescale_q(time, input->time_base, time_base),
                                       video_input_origin(input, time_base));
    return demuxer_seek(&input->demuxer, input->container, input->stream->index, stamp,
                        AVSEEK_FLAG_BACKWARD);
}

/* Reads on to a video packet that has a time. Failures are left to the real reading. */
static bool read_picture(struct video_input *input, int64_t *time)
{
    AVPacket *packet = input->packet;
    do {
        av_packet_unref(packet);
        if (av_read_frame(input->container, packet) < 0)
            return false;
        *time = packet->dts == AV_NOPTS_VALUE ? packet->pts : packet->dts;
    } while (packet->stream_index != input->stream->index || *time == AV_NOPTS_VALUE);
    *time = video_input_time(input, input->stream, *time);
    return true;
}

/* Samples the file for clock jumps, which joined broadcasts have, and which make seeking unsafe. */
static bool clock_runs_evenly(struct video_input *input)
{
    const int64_t usual_step = video_input_duration(input) / CLOCK_SAMPLES;
    int64_t previous = 0;
    for (int i = 1; i < CLOCK_SAMPLES; i++) {
        int64_t time;
        if (!demuxer_seek(&input->demuxer, input->container, -1,
                          input->source->size / CLOCK_SAMPLES * i, AVSEEK_FLAG_BYTE) ||
            !read_picture(input, &time) || time < previous || (time - previous) / 4 > usual_step)
            return false;
        previous = time;
    }
    return previous / CLOCK_SAMPLES <= usual_step;
}

static bool finds_random_access_point(struct video_input *input)
{
    for (int64_t time; read_picture(input, &time) && time <= input->excerpt.start;)
        if (packet_feed_is_at_key_frame(input, input->excerpt.start))
            return true;
    return false;
}

/* MP4 seeks in each stream by itself. Other containers go to a place in the file, where the other
 * streams may be at any time. */
static bool may_skip_other_streams(const struct video_input *input)
{
    return !input->source->wants_only_picture && !video_input_is_demuxed_by(input, "mov");
}

/* Whether the stream's next packet is early enough for the excerpt, or is its very first. */
static bool finds_sound_in_time(struct video_input *input, const AVStream *sound)
{
    AVPacket *packet = input->packet;
    const int64_t start = input->excerpt.start;
    const int64_t latest = FFMAX(start - video_input_ticks(input, SOUND_MARGIN_SECONDS) / 4,
                                 video_input_time(input, sound, sound->start_time));
    for (av_packet_unref(packet); av_read_frame(input->container, packet) >= 0;
         av_packet_unref(packet)) {
        const int64_t time =
            video_input_time(input, input->container->streams[packet->stream_index], packet->pts);
        if (time != AV_NOPTS_VALUE && packet->stream_index == sound->index)
            return time <= latest;
        if (packet->stream_index == input->stream->index &&
            av_sat_sub64(time, start) > video_input_ticks(input, MAX_SOUND_WAIT_SECONDS))
            break;
    }
    return false;
}

static bool keeps_all_sound(struct video_input *input, int64_t target)
{
    for (unsigned i = 0; may_skip_other_streams(input) && i < input->container->nb_streams; i++) {
        const AVStream *stream = input->container->streams[i];
        if (stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO &&
            stream->codecpar->sample_rate > 0 &&
            !(seek_roughly(input, target) && finds_sound_in_time(input, stream)))
            return false;
    }
    return true;
}

static int64_t margin_before_excerpt(const struct video_input *input)
{
    if (input->source->wants_only_picture || !video_input_has_stream(input, AVMEDIA_TYPE_SUBTITLE))
        return video_input_ticks(input, SOUND_MARGIN_SECONDS);
    const int64_t reach = may_skip_other_streams(input)
                              ? av_rescale(video_input_duration(input), SUBTITLE_REACH_BYTES,
                                           FFMAX(input->source->size, SUBTITLE_REACH_BYTES))
                              : 0;
    return FFMAX(reach, video_input_ticks(input, SUBTITLE_MARGIN_SECONDS));
}

static bool seek_and_verify(struct video_input *input, int64_t time)
{
    if (input->container->iformat->flags & AVFMT_TS_DISCONT && !clock_runs_evenly(input))
        return false;
    for (int retreat = 0; retreat <= MAX_RETREAT_SECONDS; retreat = FFMAX(4 * retreat, 4)) {
        const int64_t target = time - video_input_ticks(input, retreat);
        if (target <= 0 || !seek_roughly(input, target))
            break;
        if (finds_random_access_point(input) && keeps_all_sound(input, target))
            return seek_roughly(input, target);
    }
    return false;
}

int seek_before_excerpt(struct video_input *input)
{
    int64_t time = input->excerpt.start;
    if (input->duration_us)
        time = FFMIN(time, video_input_duration(input));
    time -= margin_before_excerpt(input);
    const bool can_seek =
        !input->source->is_pipe && !input->animation && video_input_has_stamps(input);
    if (time <= 0 || !can_seek || seek_and_verify(input, time))
        return 0;

    /* The file is reopened, since no kind of seek reaches the very start of every container. */
    const int index = input->stream->index;
    const int alpha_index = input->alpha_stream ? input->alpha_stream->index : -1;
    avformat_close_input(&input->container);
    demuxer_close(&input->demuxer);
    input->demuxer = (struct demuxer){0};
    if (demuxer_open(&input->demuxer, &input->container, input->source))
        return -1;
    if ((unsigned)FFMAX(index, alpha_index) >= input->container->nb_streams)
        return fail_input(input->reporter, "changed while it was read");
    input->stream = input->container->streams[index];
    input->alpha_stream = alpha_index < 0 ? NULL : input->container->streams[alpha_index];
    return 0;
}
