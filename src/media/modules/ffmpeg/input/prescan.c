#include "media/modules/ffmpeg/input/prescan.h"

#include "media/modules/ffmpeg/input/frame_reader.h"
#include "media/modules/ffmpeg/input/open.h"
#include "media/modules/ffmpeg/input/packet_feed.h"
#include "media/modules/ffmpeg/input/preparer.h"

int prescan_open(struct prescan *prescan, struct video_input *input, enum prescan_range range)
{
    if (input->source->is_pipe) {
        prescan->input = input;
        input->feed.is_recording = true;
        return 0;
    }
    prescan->reporter = *input->reporter;
    prescan->reporter.is_quiet = true;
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

void prescan_close(struct prescan *prescan)
{
    if (prescan->input && prescan->input->feed.is_recording)
        prescan->input->feed.is_recording = false;
    else
        video_input_close(prescan->input);
}

/* Measures the video from its packets, without decoding them. Returns its frames, or -1. */
static int64_t measure(struct video_input *input, int64_t *duration_us)
{
    const AVPacket *packet = input->packet;
    int64_t first = INT64_MAX, end = 0, frames = 0;
    int status = 0;
    while (end < input->excerpt.end && (status = packet_feed_read(input)) > 0) {
        if (packet->stream_index != input->stream->index)
            continue;
        const int64_t stamp = packet->pts == AV_NOPTS_VALUE ? packet->dts : packet->pts;
        const int64_t start = stamp == AV_NOPTS_VALUE || !video_input_has_stamps(input)
                                  ? end
                                  : video_input_time(input, input->stream, stamp);
        const int64_t duration =
            packet->duration > 0
                ? av_rescale_q(packet->duration, input->stream->time_base, input->time_base)
                : video_input_stored_period(input);
        first = FFMIN(first, start);
        end = FFMAX(end, av_sat_add64(start, duration));
        frames += packet->size && !(packet->flags & AV_PKT_FLAG_DISCARD);
    }
    *duration_us = av_rescale_q(excerpt_overlap(&input->excerpt, first, end), input->time_base,
                                AV_TIME_BASE_Q);
    return status < 0 ? -1 : frames;
}

static int64_t measure_file(struct video_input *input, enum prescan_range range,
                            int64_t *duration_us)
{
    struct prescan prescan;
    const int64_t frames =
        prescan_open(&prescan, input, range) ? -1 : measure(prescan.input, duration_us);
    prescan_close(&prescan);
    return frames;
}

int prescan_duration(struct video_input *input)
{
    const bool is_exact = input->still || input->animation || input->declared_end != AV_NOPTS_VALUE;
    if (is_exact || input->source->is_pipe)
        return 0;
    return measure_file(input, PRESCAN_EXCERPT, &input->duration_us) < 0 ? -1 : 0;
}

int64_t prescan_frame_count(struct video_input *input)
{
    int64_t duration_us;
    return measure_file(input, PRESCAN_WHOLE, &duration_us);
}

/* A pipe is held in memory while it is examined. One that tells no length may be live, so it is
 * held for only a few seconds after the first frame that is not black. */
enum { MAX_RECORDED_BYTES = 256 << 20, LIVE_SECONDS = 5 };

static bool has_recorded_enough(void *input)
{
    return ((struct video_input *)input)->feed.recording.bytes > MAX_RECORDED_BYTES;
}

/* Any frame may be the one that fills the bars, so all are decoded while there may be bars. */
static int examine_frames(struct bars *bars, struct video_input *input)
{
    struct frame_reader reader = {.should_pause = has_recorded_enough, .opaque = input};
    struct preparer preparer = {.input = input};
    const bool may_be_live = input->source->is_pipe && !input->duration_us;
    int64_t end = INT64_MAX;
    int status = frame_reader_open(&reader, input, 0);
    struct timed_frame next = {0};
    while (!status && next.time.start < end && !bars_are_ruled_out(bars) &&
           !(status = frame_reader_next(&reader, &next)) && next.frame &&
           !(status = preparer_make_upright(&preparer, &next.frame))) {
        const sc_picture picture = picture_of_frame(next.frame, &input->upright);
        bars_examine(bars, &picture);
        av_frame_free(&next.frame);
        if (may_be_live && end == INT64_MAX && bars->of[BAR_TOP].depth < picture.height)
            end = av_sat_add64(next.time.start, video_input_ticks(input, LIVE_SECONDS));
    }
    input->has_unexamined_frames = !reader.ended;
    av_frame_free(&next.frame);
    preparer_close(&preparer);
    frame_reader_close(&reader);
    return status;
}

/* Aligns a span inwards, so that chroma needs no resampling and any encoder takes the size. */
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
    struct bars *bars = &input->bars;
    struct prescan prescan;
    const bool failed =
        prescan_open(&prescan, input, PRESCAN_EXCERPT) || examine_frames(bars, prescan.input);
    prescan_close(&prescan);
    if (failed)
        return -1;
    const int width = input->upright.width, height = input->upright.height;
    if (bars->of[BAR_TOP].depth == height && has_recorded_enough(input))
        reporter_log(input->reporter, SC_LOG_WARNING,
                     "starts with too much black to find its bars in a pipe; it is not cropped");
    struct pixel_rect kept = bars_content(bars, width, height);
    align_span(&kept.x, &kept.width, width, 2);
    align_span(&kept.y, &kept.height, height, coding_has_fields(&input->coding) ? 4 : 2);
    input->source->crop.kept = kept;
    input->cropped.width = kept.width;
    input->cropped.height = kept.height;
    return 0;
}

enum { ENOUGH_CUES = 100 };

static bool wants_cues(const struct video_input *input, unsigned index)
{
    if (index >= input->tally_count || input->tallies[index].cues >= ENOUGH_CUES)
        return false;
    const AVCodecDescriptor *codec =
        avcodec_descriptor_get(input->container->streams[index]->codecpar->codec_id);
    return codec && codec->props & AV_CODEC_PROP_TEXT_SUB;
}

static bool wants_any_cues(const struct video_input *input)
{
    for (unsigned i = 0; i < input->tally_count; i++)
        if (wants_cues(input, i))
            return true;
    return false;
}

static void tally_packet(struct video_input *input, const AVPacket *packet)
{
    const int index = packet->stream_index;
    if (wants_cues(input, (unsigned)index))
        cue_tally_add(&input->tallies[index], input->container->streams[index]->codecpar->codec_id,
                      packet->data, (size_t)packet->size);
}

static int tally_cues(struct video_input *input, struct video_input *ahead)
{
    /* The search for bars may have read the start of a pipe already. */
    for (const AVPacket *held = input->feed.recording.oldest; held; held = held->opaque)
        tally_packet(input, held);
    /* A pipe may be live, so only its first seconds are held. */
    const int64_t end =
        FFMIN(input->excerpt.start + video_input_ticks(input, LIVE_SECONDS), input->excerpt.end);
    int64_t time = 0;
    while (input->source->is_pipe
               ? time < end && !has_recorded_enough(input)
               : wants_any_cues(input) && ahead->demuxer.position < SUBTITLE_REACH_BYTES) {
        const int status = packet_feed_read(ahead);
        if (status <= 0)
            return status;
        tally_packet(input, ahead->packet);
        if (ahead->packet->stream_index == ahead->stream->index)
            time = video_input_time(ahead, ahead->stream, ahead->packet->pts);
    }
    return 0;
}

int prescan_subtitles(struct video_input *input)
{
    if (!(input->tallies = av_calloc(input->container->nb_streams, sizeof *input->tallies)))
        return fail_no_memory(input->reporter);
    input->tally_count = input->container->nb_streams;
    if (!wants_any_cues(input))
        return 0;
    struct prescan prescan;
    const int status =
        prescan_open(&prescan, input, PRESCAN_WHOLE) ? -1 : tally_cues(input, prescan.input);
    prescan_close(&prescan);
    return status;
}
