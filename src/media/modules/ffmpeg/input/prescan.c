#include "media/modules/ffmpeg/input/prescan.h"

#include "media/bars.h"
#include "media/modules/ffmpeg/input/frame_reader.h"
#include "media/modules/ffmpeg/input/open.h"
#include "media/modules/ffmpeg/input/packet_feed.h"
#include "media/modules/ffmpeg/input/preparer.h"
#include "media/modules/ffmpeg/input/seek.h"

int prescan_open(struct prescan *prescan, const struct video_input *input, enum prescan_range range)
{
    report_channel_init(&prescan->channel, NULL, NULL);
    prescan->reporter = (struct reporter){.channel = &prescan->channel};
    prescan->source = *input->source;
    prescan->source.reporter = &prescan->reporter;
    prescan->source.wants_only_picture = true;
    struct media_reading *rules = &prescan->source.rules;
    rules->salvage = true;
    rules->crop = MEDIA_CROP_NONE;
    if (range == PRESCAN_WHOLE)
        rules->start_us = rules->length_us = 0;
    return video_input_open(&prescan->input, &prescan->source);
}

int prescan_close(struct prescan *prescan, const struct video_input *input)
{
    video_input_close(prescan->input);
    const int status = prescan->channel.failed
                           ? fail_input(input->reporter, "%s", prescan->channel.error.cause)
                           : 0;
    report_channel_destroy(&prescan->channel);
    return status;
}

/* By the packets alone, without decoding. */
static int64_t measure_excerpt(struct video_input *input, AVPacket *packet)
{
    const int64_t usual_duration = video_input_stored_period(input);
    int64_t first = INT64_MAX, end = 0;
    for (; end < input->excerpt.end && packet_feed_read(input, packet) > 0;
         av_packet_unref(packet)) {
        if (packet->stream_index != input->stream->index)
            continue;
        const int64_t stamp = packet->pts == AV_NOPTS_VALUE ? packet->dts : packet->pts;
        const int64_t start = stamp == AV_NOPTS_VALUE || !video_input_has_stamps(input)
                                  ? end
                                  : video_input_time(input, input->stream, stamp);
        const int64_t duration =
            packet->duration > 0
                ? av_rescale_q(packet->duration, input->stream->time_base, input->time_base)
                : usual_duration;
        first = FFMIN(first, start);
        end = FFMAX(end, av_sat_add64(start, duration));
    }
    return excerpt_overlap(&input->excerpt, first, end);
}

int prescan_duration(struct video_input *input)
{
    const bool is_exact = input->still || input->animation || input->declared_end != AV_NOPTS_VALUE;
    if (is_exact || input->source->is_pipe)
        return 0;
    AVPacket *packet = av_packet_alloc();
    if (!packet)
        return fail_no_memory(input->reporter);
    struct prescan prescan;
    if (!prescan_open(&prescan, input, PRESCAN_EXCERPT))
        input->duration_us =
            av_rescale_q(measure_excerpt(prescan.input, packet), input->time_base, AV_TIME_BASE_Q);
    av_packet_free(&packet);
    return prescan_close(&prescan, input);
}

/* ---- Black bars ---- */

enum {
    SAMPLES = 24,
    /* Fewer could all be dark, or the titles; the frames between them are then decoded too. */
    ENOUGH_KEY_FRAMES = 6,
    /* How long frames are decoded in turn after the first that is not black. It outlasts a fade. */
    FILE_SECONDS = 60,
    PIPE_SECONDS = 5,
    MAX_RECORDED_BYTES = 256 << 20,
};

/* Takes `frame`. */
static int examine(struct bars *bars, struct preparer *preparer, AVFrame *frame)
{
    if (preparer_make_upright(preparer, &frame))
        return -1;
    const sc_picture picture = picture_of_frame(frame, &preparer->input->upright);
    bars_examine(bars, &picture);
    av_frame_free(&frame);
    return 0;
}

static bool has_recorded_enough(void *input)
{
    return ((struct video_input *)input)->feed->recording.bytes > MAX_RECORDED_BYTES;
}

static int examine_in_turn(struct bars *bars, struct video_input *input, int seconds)
{
    struct frame_reader reader = {0};
    struct preparer preparer = {.input = input};
    const int64_t longest = video_input_ticks(input, seconds);
    const int64_t duration = video_input_duration(input);
    const int64_t step = (duration ? FFMIN(duration, longest) : longest) / SAMPLES;
    int64_t due = INT64_MIN, end = INT64_MAX;
    int status = frame_reader_open(&reader, input, 1,
                                   (struct reader_hooks){input, NULL, has_recorded_enough});
    struct timed_frame next;
    while (!status && due < end && !(status = frame_reader_next(&reader, &next)) && next.frame) {
        if (next.time.start < due && !next.is_last) {
            av_frame_free(&next.frame);
            continue;
        }
        status = examine(bars, &preparer, next.frame);
        due = av_sat_add64(next.time.start, step);
        if (bars->has_seen_content && end == INT64_MAX)
            end = av_sat_add64(next.time.start, longest);
    }
    preparer_close(&preparer);
    frame_reader_close(&reader);
    return status;
}

/* Gives no frame where seeking fails. */
static int decode_near(struct video_input *input, int64_t time, struct timed_frame *out)
{
    *out = (struct timed_frame){0};
    if (!seek_roughly(input, time))
        return 0;
    struct frame_reader reader = {0};
    const bool failed = packet_feed_start(input) ||
                        frame_reader_open(&reader, input, 1, (struct reader_hooks){0}) ||
                        frame_reader_next(&reader, out);
    frame_reader_close(&reader);
    return failed ? -1 : 0;
}

/* Returns how many there were in `range`. A failure is left with the input's reporter. */
static int examine_key_frames(struct bars *bars, struct video_input *input, struct span range)
{
    struct preparer preparer = {.input = input};
    int64_t latest = range.start - 1;
    int count = 0, status = 0;
    for (int i = 0; i < SAMPLES && !status; i++) {
        const int64_t offset = av_rescale(range.duration, 2 * i + 1, INT64_C(2) * SAMPLES);
        struct timed_frame key;
        status = decode_near(input, av_sat_add64(range.start, offset), &key);
        if (key.frame && key.time.start > latest &&
            av_sat_sub64(key.time.start, range.start) < range.duration) {
            latest = key.time.start;
            status = examine(bars, &preparer, key.frame);
            count += bars->has_seen_content;
        } else {
            av_frame_free(&key.frame);
        }
    }
    preparer_close(&preparer);
    return count;
}

static int find_bars_in_file(struct bars *bars, const struct video_input *input)
{
    struct prescan prescan;
    const struct span range = {input->excerpt.start, video_input_duration(input)};
    if (seek_is_possible(input) && range.duration > 0) {
        const int key_frames = prescan_open(&prescan, input, PRESCAN_WHOLE)
                                   ? 0
                                   : examine_key_frames(bars, prescan.input, range);
        if (prescan_close(&prescan, input))
            return -1;
        if (key_frames >= ENOUGH_KEY_FRAMES)
            return 0;
    }
    if (!prescan_open(&prescan, input, PRESCAN_EXCERPT))
        examine_in_turn(bars, prescan.input, FILE_SECONDS);
    return prescan_close(&prescan, input);
}

static int find_bars_in_pipe(struct bars *bars, struct video_input *input)
{
    input->feed->is_recording = true;
    const int status = examine_in_turn(bars, input, PIPE_SECONDS);
    input->feed->is_recording = false;
    if (!status && !bars->has_seen_content && has_recorded_enough(input))
        reporter_log(input->reporter, SC_LOG_WARNING,
                     "starts with too much black to find its bars in a pipe; it is not cropped");
    return status;
}

/* Inwards, so that chroma need not be resampled and any encoder takes the size. */
static void align_span(int *start, int *extent, int side, int unit)
{
    const int first = FFALIGN(*start, unit), end = (*start + *extent) / unit * unit;
    if (*extent < side && first < end) {
        *start = first;
        *extent = end - first;
    }
}

int prescan_bars(struct video_input *input)
{
    struct bars bars = {0};
    if (input->source->is_pipe ? find_bars_in_pipe(&bars, input) : find_bars_in_file(&bars, input))
        return -1;
    const int width = input->upright.width, height = input->upright.height;
    struct pixel_rect kept = bars_content(&bars, width, height);
    align_span(&kept.x, &kept.width, width, 2);
    align_span(&kept.y, &kept.height, height, coding_has_fields(&input->coding) ? 4 : 2);
    input->source->crop.kept = kept;
    input->cropped.width = kept.width;
    input->cropped.height = kept.height;
    return 0;
}
