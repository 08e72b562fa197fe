#include "media/modules/ffmpeg/input/packet_feed.h"

enum {
    /* With no key frame in this much, decoding begins. */
    MAX_PREROLL_BYTES = 128 << 20,
    /* How far from the picture of their time a file may put subtitles, and sound. */
    SUBTITLE_LAG_SECONDS = 2,
    SOUND_LAG_SECONDS = 10,
};

void packet_free_item(void *item)
{
    AVPacket *packet = item;
    av_packet_free(&packet);
}

static int list_append_copy(struct packet_list *list, const AVPacket *packet,
                            struct reporter *reporter)
{
    AVPacket *copy = av_packet_clone(packet);
    if (!copy || queue_push(&list->packets, copy))
        return fail_no_memory(reporter);
    list->bytes += packet->size + (int64_t)sizeof *packet;
    return 0;
}

/* `packet` is NULL to discard the oldest. Returns false if there is none. */
static bool list_take(struct packet_list *list, AVPacket *packet)
{
    if (!list->packets.length)
        return false;
    AVPacket *oldest = queue_pop(&list->packets);
    list->bytes -= oldest->size + (int64_t)sizeof *oldest;
    if (packet)
        av_packet_move_ref(packet, oldest);
    av_packet_free(&oldest);
    return true;
}

struct packet_feed *packet_feed_new(void)
{
    struct packet_feed *feed = av_mallocz(sizeof *feed);
    if (feed) {
        queue_init(&feed->preroll.packets, QUEUE_UNBOUNDED, packet_free_item);
        queue_init(&feed->recording.packets, QUEUE_UNBOUNDED, packet_free_item);
    }
    return feed;
}

int packet_feed_start(struct video_input *input)
{
    struct packet_feed *feed = input->feed;
    feed->is_before_start = input->source->rules.start_us && video_input_has_stamps(input);
    feed->latest_picture = feed->overrun = INT64_MIN;
    feed->picture_is_complete = feed->ended = false;
    feed->stream_count = input->container->nb_streams;
    av_free(feed->has_passed_end);
    feed->has_passed_end = av_calloc(feed->stream_count, sizeof *feed->has_passed_end);
    return feed->has_passed_end ? 0 : fail_no_memory(input->reporter);
}

static int repeat_still(struct video_input *input, AVPacket *packet)
{
    if (input->feed->still_frames_given == input->stream->nb_frames)
        return 0;
    if (av_packet_ref(packet, input->still) < 0)
        return fail_no_memory(input->reporter);
    packet->pts = packet->dts = input->feed->still_frames_given++;
    packet->duration = 1;
    return 1;
}

static int read_any(struct video_input *input, AVPacket *packet)
{
    return input->still       ? repeat_still(input, packet)
           : input->animation ? animation_read(input->animation, packet)
                              : demuxer_read(&input->demuxer, input->container, packet);
}

static int buffer_preroll(struct video_input *input, const AVPacket *packet)
{
    struct packet_feed *feed = input->feed;
    const int64_t start = input->excerpt.start + input->excerpt.slack;
    const int64_t decoded_at = video_input_time(input, input->stream, packet->dts);
    if (decoded_at != AV_NOPTS_VALUE) {
        /* Where the clock jumps back, only the decoded frames can be timed. */
        const bool has_jumped =
            av_sat_add64(decoded_at, video_input_ticks(input, 1) / 2) < feed->latest_picture;
        feed->is_before_start = decoded_at <= start && !has_jumped;
        feed->latest_picture = decoded_at;
    }
    if (feed->is_before_start && video_input_is_random_access(input, packet, start))
        while (list_take(&feed->preroll, NULL))
            continue;
    feed->is_before_start &= feed->preroll.bytes < MAX_PREROLL_BYTES;
    return list_append_copy(&feed->preroll, packet, input->reporter);
}

/* The muxer makes the exact cut. */
static bool is_near_excerpt(struct video_input *input, const AVPacket *packet)
{
    struct packet_feed *feed = input->feed;
    const AVStream *stream = input->container->streams[packet->stream_index];
    if (stream->disposition & AV_DISPOSITION_ATTACHED_PIC)
        return true;
    const int64_t time =
        video_input_time(input, stream, packet->pts == AV_NOPTS_VALUE ? packet->dts : packet->pts);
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
    const struct packet_feed *feed = input->feed;
    if (feed->overrun > video_input_ticks(input, SOUND_LAG_SECONDS))
        return true;
    if (!feed->picture_is_complete)
        return false;
    for (unsigned i = 0; i < feed->stream_count; i++) {
        const enum AVMediaType type = input->container->streams[i]->codecpar->codec_type;
        const bool may_follow = type == AVMEDIA_TYPE_AUDIO ||
                                (type == AVMEDIA_TYPE_SUBTITLE &&
                                 feed->overrun <= video_input_ticks(input, SUBTITLE_LAG_SECONDS));
        if (may_follow && !feed->has_passed_end[i])
            return false;
    }
    return true;
}

static int read_excerpt(struct video_input *input, AVPacket *packet)
{
    struct packet_feed *feed = input->feed;
    for (;;) {
        if ((feed->ended || !feed->is_before_start) && list_take(&feed->preroll, packet))
            return 1;
        if (feed->ended)
            return 0;
        if (input->excerpt.is_part && has_all_of_excerpt(input)) {
            demuxer_leave_early(&input->demuxer);
            feed->ended = true;
            continue;
        }
        int status = read_any(input, packet);
        feed->ended = !status;
        if (status > 0 && input->excerpt.is_part) {
            if (feed->is_before_start && packet->stream_index == input->stream->index)
                status = buffer_preroll(input, packet);
            else
                status = is_near_excerpt(input, packet);
        }
        if (status > 0)
            return 1;
        av_packet_unref(packet);
        if (status)
            return -1;
    }
}

int packet_feed_read(struct video_input *input, AVPacket *packet)
{
    struct packet_feed *feed = input->feed;
    if (!feed->is_recording && list_take(&feed->recording, packet))
        return 1;
    const int status = read_excerpt(input, packet);
    if (status > 0 && feed->is_recording &&
        list_append_copy(&feed->recording, packet, input->reporter))
        return -1;
    return status;
}

void packet_feed_free(struct packet_feed *feed)
{
    queue_destroy(&feed->preroll.packets);
    queue_destroy(&feed->recording.packets);
    av_free(feed->has_passed_end);
    av_free(feed);
}
