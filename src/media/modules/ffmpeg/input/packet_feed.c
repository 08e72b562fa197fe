#include "media/modules/ffmpeg/input/packet_feed.h"

enum {
    /* If this much video has no key frame, it is decoded rather than buffered. */
    MAX_PREROLL_BYTES = 128 << 20,
    /* A pipe may never end, so lagging streams are awaited only this long after an excerpt. */
    SUBTITLE_LAG_SECONDS = 2,
    SOUND_LAG_SECONDS = 60,
};

int packet_feed_start(struct video_input *input)
{
    struct packet_feed *feed = &input->feed;
    feed->is_before_start = input->source->rules.start_us && video_input_has_stamps(input);
    feed->latest_picture = feed->overrun = INT64_MIN;
    feed->stream_count = input->container->nb_streams;
    feed->has_passed_end = av_calloc(feed->stream_count, sizeof *feed->has_passed_end);
    if (!feed->has_passed_end)
        return fail_no_memory(input->reporter);
    for (unsigned i = 0; input->source->wants_only_picture && i < feed->stream_count; i++)
        packet_feed_ignore(feed, i);
    return 0;
}

void packet_feed_ignore(struct packet_feed *feed, unsigned stream_index)
{
    if (stream_index < feed->stream_count)
        feed->has_passed_end[stream_index] = true;
}

static int read_any(struct video_input *input, AVPacket *packet)
{
    if (input->animation)
        return animation_read(input->animation, packet);
    if (!input->still)
        return demuxer_read(&input->demuxer, input->container, packet);
    if (input->feed.still_frames_given == input->stream->nb_frames)
        return 0;
    if (av_packet_ref(packet, input->still) < 0)
        return fail_no_memory(input->reporter);
    packet->pts = packet->dts = input->feed.still_frames_given++;
    packet->duration = 1;
    return 1;
}

bool packet_feed_is_at_key_frame(const struct video_input *input, int64_t time)
{
    const AVPacket *packet = input->packet;
    if ((packet->flags & (AV_PKT_FLAG_KEY | AV_PKT_FLAG_DISCARD)) != AV_PKT_FLAG_KEY)
        return false;
    if (packet->pts != AV_NOPTS_VALUE)
        return video_input_time(input, input->stream, packet->pts) <= time;
    /* AVI tells only when a frame is decoded, and it may be shown several frames later. */
    return packet->dts != AV_NOPTS_VALUE && video_input_time(input, input->stream, packet->dts) <=
                                                time - video_input_ticks(input, 1);
}

static int buffer_preroll(struct video_input *input, const AVPacket *packet)
{
    struct packet_feed *feed = &input->feed;
    const int64_t start = input->excerpt.start + input->excerpt.slack;
    const int64_t decoded_at = video_input_time(input, input->stream, packet->dts);
    if (decoded_at != AV_NOPTS_VALUE) {
        /* Where the clock jumps back, only the decoded frames can be timed. */
        const bool has_jumped =
            av_sat_add64(decoded_at, video_input_ticks(input, 1) / 2) < feed->latest_picture;
        feed->is_before_start = decoded_at <= start && !has_jumped;
        feed->latest_picture = decoded_at;
    }
    if (feed->is_before_start && packet_feed_is_at_key_frame(input, start))
        packet_list_clear(&feed->preroll);
    feed->is_before_start &= feed->preroll.bytes < MAX_PREROLL_BYTES;
    return packet_list_append(&feed->preroll, packet) ? 0 : fail_no_memory(input->reporter);
}

/* Keeps packets near the excerpt too; the muxer makes the exact cut. */
static bool is_near_excerpt(struct video_input *input, const AVPacket *packet)
{
    struct packet_feed *feed = &input->feed;
    const AVStream *stream = input->container->streams[packet->stream_index];
    if (stream->disposition & AV_DISPOSITION_ATTACHED_PIC)
        return true;
    if (feed->picture_is_complete)
        feed->bytes_after_picture += packet->size;
    /* A slide may be stored long before it is shown. */
    const bool by_decoding = stream == input->stream || packet->pts == AV_NOPTS_VALUE;
    const int64_t time = video_input_time(input, stream, by_decoding ? packet->dts : packet->pts);
    const int64_t overrun =
        av_sat_sub64(time, av_sat_add64(input->excerpt.end, input->excerpt.slack));
    /* Only sound and picture are sure to lie in the file near their time. */
    if (stream == input->stream || stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO)
        feed->overrun = overrun;
    if (stream == input->stream)
        return !feed->picture_is_complete;
    if ((unsigned)stream->index >= feed->stream_count)
        return false;

    feed->has_passed_end[stream->index] |= overrun >= 0;
    if (feed->has_passed_end[stream->index])
        return false;
    if (time == AV_NOPTS_VALUE)
        return !feed->is_before_start;
    const int64_t duration = av_rescale_q(packet->duration, stream->time_base, input->time_base);
    return av_sat_add64(time, duration) > input->excerpt.start - video_input_ticks(input, 1);
}

static bool has_all_of_excerpt(const struct video_input *input)
{
    const struct packet_feed *feed = &input->feed;
    const bool is_live = input->source->is_pipe && input->container->duration <= 0;
    if (is_live && feed->overrun > video_input_ticks(input, SOUND_LAG_SECONDS))
        return true;
    if (!feed->picture_is_complete)
        return false;
    const bool awaits_subtitles =
        is_live ? feed->overrun <= video_input_ticks(input, SUBTITLE_LAG_SECONDS)
                : feed->bytes_after_picture <= SUBTITLE_REACH_BYTES;
    for (unsigned i = 0; i < feed->stream_count; i++) {
        const enum AVMediaType type = input->container->streams[i]->codecpar->codec_type;
        const bool may_follow =
            type == AVMEDIA_TYPE_AUDIO || (type == AVMEDIA_TYPE_SUBTITLE && awaits_subtitles);
        if (may_follow && !feed->has_passed_end[i])
            return false;
    }
    return true;
}

static int read_excerpt(struct video_input *input, AVPacket *packet)
{
    struct packet_feed *feed = &input->feed;
    while (!feed->ended) {
        if (!feed->is_before_start && packet_list_take(&feed->preroll, packet))
            return 1;
        if (input->excerpt.is_part && has_all_of_excerpt(input)) {
            demuxer_warn_of_damage(&input->demuxer);
            break;
        }
        const int status = read_any(input, packet);
        if (!status)
            break;
        if (status < 0 || !input->excerpt.is_part)
            return status;
        const bool is_preroll =
            feed->is_before_start && packet->stream_index == input->stream->index;
        if (!is_preroll && is_near_excerpt(input, packet))
            return 1;
        if (is_preroll && buffer_preroll(input, packet))
            return -1;
        av_packet_unref(packet);
    }
    feed->ended = true;
    return packet_list_take(&feed->preroll, packet);
}

int packet_feed_read(struct video_input *input)
{
    struct packet_feed *feed = &input->feed;
    AVPacket *packet = input->packet;
    av_packet_unref(packet);
    if (!feed->is_recording && packet_list_take(&feed->recording, packet))
        return 1;
    const int status = read_excerpt(input, packet);
    if (status > 0 && feed->is_recording && !packet_list_append(&feed->recording, packet))
        return fail_no_memory(input->reporter);
    return status;
}

void packet_feed_close(struct packet_feed *feed)
{
    packet_list_clear(&feed->preroll);
    packet_list_clear(&feed->recording);
    av_free(feed->has_passed_end);
}
