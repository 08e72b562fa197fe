#include "media/modules/ffmpeg/input/timing.h"

#include <math.h>
#include <stdlib.h>

#include <libavutil/parseutils.h>

#include "media/modules/ffmpeg/input/packet_feed.h"
#include "media/modules/ffmpeg/input/seek.h"

enum {
    MIN_ORDINARY_RATE = 5,
    MAX_ORDINARY_RATE = 480,
    DEFAULT_RATE = 30,
    /* How many timestamps are examined. A live source is not kept waiting for the maximum. */
    MAX_STAMPS = 128,
    ENOUGH_STAMPS = 16,
    ENOUGH_SECONDS = 2,
    MAX_TICKS_PER_SECOND = 1 << 20,
    /* The furthest that a cut moves to meet a frame: half a frame at ten a second. */
    MAX_SLACK_US = 50000,
    /* A video that starts this soon after the audio is only waiting out the encoder's delay. */
    MAX_LEAD_US = 250000,
};

/* Timestamps, sorted and counted from the first. */
struct stamps {
    int64_t of[MAX_STAMPS];
    int count;
    AVRational time_base;
};

static bool is_rate(AVRational rate)
{
    return rate.num > 0 && rate.den > 0;
}

static bool is_believable(AVRational rate)
{
    return is_rate(rate) && av_q2d(rate) <= MAX_ORDINARY_RATE;
}

static bool is_ordinary(AVRational rate)
{
    return is_believable(rate) && av_q2d(rate) >= MIN_ORDINARY_RATE;
}

static int compare_stamps(const void *a, const void *b)
{
    return FFDIFFSIGN(*(const int64_t *)a, *(const int64_t *)b);
}

static bool has_enough(const struct stamps *stamps)
{
    return stamps->count == MAX_STAMPS ||
           (stamps->count >= ENOUGH_STAMPS &&
            av_compare_ts(av_sat_sub64(stamps->of[stamps->count - 1], stamps->of[0]),
                          stamps->time_base, ENOUGH_SECONDS, (AVRational){1, 1}) > 0);
}

static void peek_at_stamps(struct stamps *stamps, struct video_input *input)
{
    int64_t expected = 0;
    AVPacket *packet = input->packet;
    while (!has_enough(stamps) && demuxer_peek(&input->demuxer, input->container, packet)) {
        if (packet->stream_index != input->stream->index || packet->flags & AV_PKT_FLAG_DISCARD)
            continue;
        const int64_t stamp = packet->pts != AV_NOPTS_VALUE   ? packet->pts
                              : packet->dts != AV_NOPTS_VALUE ? packet->dts
                                                              : expected;
        stamps->of[stamps->count++] = stamp;
        expected = av_sat_add64(stamp, packet->duration);
    }
    qsort(stamps->of, (size_t)stamps->count, sizeof *stamps->of, compare_stamps);
    /* Frames are stored out of order, so the last stamps may have gaps, and are dropped. */
    if (!input->demuxer.status_ahead)
        stamps->count -= stamps->count / 4;
    for (int i = stamps->count - 1; i >= 0; i--)
        stamps->of[i] = av_sat_sub64(stamps->of[i], stamps->of[0]);
}

static bool keeps_to(const struct stamps *stamps, AVRational rate)
{
    if (!is_rate(rate))
        return false;
    const double period = 1 / (av_q2d(rate) * av_q2d(stamps->time_base));
    /* Rounding costs up to a tick, unless a frame is a whole number of them. */
    const double tolerance = period / 8 + (fabs(period - round(period)) > 1e-6);
    for (int i = 1; i < stamps->count; i++)
        if (fabs((double)stamps->of[i] - i * period) > tolerance)
            return false;
    return true;
}

static AVRational rate_of(int frames, int64_t ticks, AVRational time_base)
{
    return av_d2q(frames / ((double)ticks * av_q2d(time_base)), MAX_TICKS_PER_SECOND);
}

static AVRational rounded(AVRational rate, int unit)
{
    return (AVRational){is_rate(rate) ? (int)lround(av_q2d(rate) / unit) * unit : 0, 1};
}

/* The rate of one frame every `step` ticks, but at most DEFAULT_RATE. */
static AVRational rate_for_slides(int64_t step, AVRational time_base)
{
    const AVRational rate = rate_of(1, step, time_base);
    return is_rate(rate) && av_q2d(rate) <= DEFAULT_RATE ? rate : (AVRational){DEFAULT_RATE, 1};
}

/* The longest step that divides every stamp and a second, on which later slides likely begin. */
static int64_t common_step(const struct stamps *stamps)
{
    int64_t step = av_rescale_q_rnd(1, (AVRational){1, 1}, stamps->time_base, AV_ROUND_UP);
    for (int i = 1; i < stamps->count; i++)
        step = av_gcd(step, stamps->of[i]);
    return step;
}

/* The result is always positive. Headers misstate very high and very low rates, so for those this
 * peeks at the first packets. */
static AVRational find_rate(struct video_input *input)
{
    AVStream *stream = input->stream;
    const AVRational average = stream->avg_frame_rate;
    if (input->animation || input->still)
        return average;
    const AVRational guessed = av_guess_frame_rate(input->container, stream, NULL);
    const AVRational declared = is_believable(guessed)   ? guessed
                                : is_believable(average) ? average
                                                         : (AVRational){DEFAULT_RATE, 1};
    if ((is_ordinary(guessed) && (!is_rate(average) || is_ordinary(average))) ||
        (input->source->is_pipe && is_believable(guessed) && !av_cmp_q(guessed, average)))
        return declared;

    struct stamps stamps = {.time_base = stream->time_base};
    peek_at_stamps(&stamps, input);
    if (stamps.count < 2 || !stamps.of[stamps.count - 1])
        return declared;
    const AVRational mean =
        rate_of(stamps.count - 1, stamps.of[stamps.count - 1], stamps.time_base);
    const AVRational whole = rounded(mean, 1);
    const AVRational candidates[] = {
        guessed, average, stream->r_frame_rate, rounded(mean, 100), rounded(mean, 10), whole, mean,
    };
    for (size_t i = 0; i < FF_ARRAY_ELEMS(candidates); i++)
        if (keeps_to(&stamps, candidates[i]))
            return candidates[i];
    return whole.num > MAX_ORDINARY_RATE ? whole
           : is_ordinary(declared)       ? declared
                                         : rate_for_slides(common_step(&stamps), stamps.time_base);
}

/* A time base no coarser than `time_base`, in which a frame lasts a whole number of ticks. */
static AVRational time_base_for(AVRational rate, AVRational time_base)
{
    /* Where no clock is exact for both, the input's stamps are rounded to about a microsecond. */
    const AVRational fine = {1, rate.num * FFMAX(MAX_TICKS_PER_SECOND / rate.num, 1)};
    return av_gcd_q(av_inv_q(rate), time_base, MAX_TICKS_PER_SECOND, fine);
}

static void find_origin(struct video_input *input)
{
    input->origin_time_base = input->time_base;
    bool found = false;
    for (unsigned i = 0; i < input->container->nb_streams; i++) {
        const AVStream *stream = input->container->streams[i];
        if (stream->start_time == AV_NOPTS_VALUE ||
            (stream != input->stream && stream->codecpar->codec_type != AVMEDIA_TYPE_AUDIO))
            continue;
        if (!found || av_compare_ts(stream->start_time, stream->time_base, input->origin,
                                    input->origin_time_base) < 0) {
            input->origin = stream->start_time;
            input->origin_time_base = stream->time_base;
            found = true;
        }
    }
}

/* The video track's declared length. Matroska's header gives the end of the longest track, and a
 * pipe cannot be measured, but FFmpeg tags each track with its own end. */
static int64_t declared_length_us(const struct video_input *input)
{
    const AVStream *stream = input->stream;
    if (stream->duration > 0)
        return av_rescale_q(stream->duration, stream->time_base, AV_TIME_BASE_Q);
    const int64_t whole_us = input->container->duration;
    const AVDictionaryEntry *tag = av_dict_get(stream->metadata, "DURATION", NULL, 0);
    int64_t end_us;
    if (!input->source->is_pipe || !tag || stream->start_time < 0 ||
        av_parse_time(&end_us, tag->value, true) < 0 || end_us > whole_us)
        return whole_us;
    const int64_t start_us = av_rescale_q(stream->start_time, stream->time_base, AV_TIME_BASE_Q);
    return start_us >= 0 && end_us > start_us ? end_us - start_us : whole_us;
}

static void describe_rates(struct video_input *input)
{
    const struct media_reading *rules = &input->source->rules;
    input->stored_rate = input->frame_rate = find_rate(input);
    input->time_base = input->stream->time_base;
    /* Matroska counts milliseconds, so shorter frames need a finer time base. */
    if (av_cmp_q(av_inv_q(input->stored_rate), input->time_base) < 0)
        input->time_base = time_base_for(input->stored_rate, input->time_base);
    input->is_retimed = rules->fps_num;
    if (input->is_retimed) {
        av_reduce(&input->frame_rate.num, &input->frame_rate.den, rules->fps_num, rules->fps_den,
                  INT_MAX);
        input->time_base = time_base_for(input->frame_rate, input->time_base);
    }
}

static int64_t ticks_of(const struct video_input *input, int64_t time_us)
{
    /* The cap is decades long, and overflows no time base. */
    return av_rescale_q(FFMIN(time_us, INT64_C(1) << 50), AV_TIME_BASE_Q, input->time_base);
}

/* `first` is when the picture begins. */
static void find_excerpt(struct video_input *input, int64_t first)
{
    const struct media_reading *rules = &input->source->rules;
    struct excerpt *excerpt = &input->excerpt;
    excerpt->is_part = rules->start_us || rules->length_us;
    excerpt->lead = first > 0 && first <= ticks_of(input, MAX_LEAD_US) ? first : 0;
    excerpt->end = INT64_MAX;
    if (!excerpt->is_part)
        return;
    const int64_t period = video_input_stored_period(input);
    excerpt->start = excerpt->lead + ticks_of(input, rules->start_us);
    if (rules->length_us)
        excerpt->end = excerpt->start + FFMAX(ticks_of(input, rules->length_us), 1);
    excerpt->slack = FFMIN(period / 2, ticks_of(input, MAX_SLACK_US));
    if (input->is_retimed || period < video_input_ticks(input, 1))
        return;

    /* A slide that --time cuts short needs a higher rate. */
    int64_t step = av_gcd(period, FFMAX(av_sat_sub64(excerpt->start, first), 0));
    if (rules->length_us)
        step = av_gcd(step, FFMAX(av_sat_sub64(excerpt->end, first), 0));
    input->frame_rate = rate_for_slides(step, input->time_base);
}

static int64_t frames_in(int64_t duration_us, AVRational rate)
{
    return av_rescale_q(duration_us, AV_TIME_BASE_Q, av_inv_q(rate));
}

int timing_describe(struct video_input *input)
{
    const AVStream *stream = input->stream;
    describe_rates(input);
    find_origin(input);
    const int64_t whole_us = FFMAX(declared_length_us(input), 0);
    input->whole_duration_us = input->duration_us = whole_us;
    input->whole_frame_estimate =
        stream->nb_frames > 0 ? stream->nb_frames : frames_in(whole_us, input->stored_rate);
    input->frame_estimate =
        input->is_retimed ? frames_in(whole_us, input->frame_rate) : input->whole_frame_estimate;
    /* An edit list may end in the middle of a frame, or after the last. */
    const bool has_start = stream->start_time != AV_NOPTS_VALUE;
    const bool end_is_exact = video_input_is_demuxed_by(input, "mov") &&
                              !input->demuxer.cut_short && has_start && stream->duration > 0;
    input->declared_end =
        end_is_exact ? av_sat_add64(stream->start_time, stream->duration) : AV_NOPTS_VALUE;

    const int64_t first = has_start ? video_input_time(input, stream, stream->start_time) : 0;
    find_excerpt(input, first);
    if (seek_before_excerpt(input) || packet_feed_start(input))
        return -1;
    if (!input->excerpt.is_part || (!whole_us && input->excerpt.end == INT64_MAX))
        return 0;
    const int64_t end = whole_us ? av_sat_add64(first, video_input_duration(input)) : INT64_MAX;
    input->duration_us = av_rescale_q(excerpt_overlap(&input->excerpt, first, end),
                                      input->time_base, AV_TIME_BASE_Q);
    input->frame_estimate = whole_us
                                ? av_rescale(input->frame_estimate, input->duration_us, whole_us)
                                : frames_in(input->duration_us, input->frame_rate);
    return 0;
}
