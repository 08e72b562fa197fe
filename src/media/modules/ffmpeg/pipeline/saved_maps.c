#include "media/modules/ffmpeg/pipeline/saved_maps.h"

#include <math.h>

#include "media/modules/ffmpeg/input/prescan.h"

/* Containers round times differently, Matroska to a millisecond. */
enum { TIME_SLACK_US = 1500 };

struct map_place {
    int64_t time_us, end; /* `end` is the offset of the next map */
};

/* Gives an end of -1 on failure. */
static struct map_place map_at(struct map_file *file, int64_t offset)
{
    int64_t time_us;
    const int64_t size = map_file_measure(file, offset, &time_us);
    return (struct map_place){time_us, size < 0 ? -1 : offset + size};
}

static double period_us_of(AVRational rate)
{
    return AV_TIME_BASE / av_q2d(rate);
}

static bool is_about(int64_t count, double estimate)
{
    return fabs((double)count - estimate) <= fmin(1, estimate / 10);
}

/* Returns 1 if the video or its excerpt has one map for each frame, 0 if not, or -1. */
static int has_map_per_frame(const struct pipeline *pipeline)
{
    const struct video_input *input = pipeline->input;
    const int64_t count = pipeline->saved.file->count;
    if (input->excerpt.is_part &&
        is_about(count, (double)input->duration_us / period_us_of(input->stored_rate)))
        return 1;
    /* Maps that begin after zero were saved for an excerpt, so they cannot be the whole video's. */
    if (input->excerpt.is_part && pipeline->saved.file->first_us > 0)
        return 0;
    if (input->source->is_pipe || input->still)
        return is_about(count, (double)input->whole_frame_estimate);
    const int64_t frames = prescan_frame_count(pipeline->input);
    return frames < 0 ? -1 : frames == count;
}

static int choose_matching(struct pipeline *pipeline)
{
    struct saved_maps *saved = &pipeline->saved;
    struct map_file *file = saved->file;
    const struct video_input *input = pipeline->input;
    const double step = map_file_step_us(file), stored = period_us_of(input->stored_rate),
                 wanted = period_us_of(input->frame_rate);
    saved->scale = 1;
    saved->go_by_time = input->is_retimed;
    /* Release 0.2.0 saved a map for each field, at times that need not be even. */
    const bool has_fields = coding_has_fields(&input->coding);
    if (!(map_file_is_even(file) || has_fields) || map_file_has_step(file, stored) ||
        map_file_has_step(file, wanted))
        return 0;
    /* A pipe that tells no length shows only at its end how many frames it has. */
    if (input->source->is_pipe && !input->whole_frame_estimate && !has_fields) {
        saved->may_slip = !input->is_retimed;
        return 0;
    }
    const int is_paired = has_map_per_frame(pipeline);
    if (is_paired) {
        saved->scale = step > 0 ? step / stored : 1;
        return FFMIN(is_paired, 0);
    }
    saved->go_by_time = true;
    const bool skips_frames = step > 1.01 * fmax(stored, wanted);
    saved->may_slip = skips_frames;
    if (skips_frames && !input->is_retimed)
        return fail_input(
            &file->reporter,
            "has seam maps for only %.4g of the %.4g frames a second of %s; add --fps",
            AV_TIME_BASE / step, AV_TIME_BASE / stored, file->reporter.channel->input_path);
    return 0;
}

/* Finds the excerpt among the maps, given its first picture. */
static int seek_to_excerpt(struct pipeline *pipeline, int64_t start)
{
    const struct video_input *input = pipeline->input;
    const struct excerpt *excerpt = &input->excerpt;
    const struct saved_maps *saved = &pipeline->saved;
    const double interval = 1 / av_q2d(input->is_retimed ? input->stored_rate : input->frame_rate);
    const double first_step = (double)pipeline->read.first_step * av_q2d(input->time_base);
    const bool keeps_rate =
        saved->go_by_time ? saved->scale != 1 : fabs(first_step - interval) < 0.001;
    const struct map_excerpt wanted = {
        .start_us = pipeline_time_us(input, start),
        .end_us = excerpt->end == INT64_MAX
                      ? INT64_MAX
                      : pipeline_time_us(input, excerpt->end - excerpt->slack - excerpt->start),
        .length_us = input->duration_us,
        .interval_us = keeps_rate ? interval * AV_TIME_BASE : 0,
        .is_opening = !input->source->rules.start_us,
    };
    return map_file_seek(saved->file, &wanted);
}

static int start_maps(struct pipeline *pipeline, int64_t start)
{
    struct saved_maps *saved = &pipeline->saved;
    const struct video_input *input = pipeline->input;
    if (choose_matching(pipeline) || (input->excerpt.is_part && seek_to_excerpt(pipeline, start)))
        return -1;
    saved->offset = saved->file->offset;
    saved->first_us = pipeline_time_us(input, start);
    const struct map_place first = map_at(saved->file, saved->offset);
    if (!input->source->rules.start_us || saved->file->counts_from_excerpt)
        saved->shift_us =
            av_sat_sub64(first.time_us, saved_maps_time_us(saved, (double)saved->first_us));
    return first.end < 0 ? -1 : 0;
}

int saved_maps_follow(struct pipeline *pipeline, const struct timed_frame *source)
{
    const int64_t start = source->time.start;
    struct saved_maps *saved = &pipeline->saved;
    const struct video_input *input = pipeline->input;
    saved->shown_us = pipeline_time_us(input, av_sat_sub64(start, source->delay));
    if (!pipeline->carve.pushed)
        return start_maps(pipeline, start);
    /* Maps are picked ahead of their frames, which are taken to keep the video's rate. */
    const double period = period_us_of(input->frame_rate);
    const double elapsed = (double)pipeline_time_us(input, start) - (double)saved->first_us;
    saved->may_slip |= map_file_is_even(saved->file) &&
                       fabs(elapsed - (double)pipeline->carve.pushed * period) > period / 2;
    return 0;
}

int saved_maps_conclude(struct pipeline *pipeline)
{
    const struct saved_maps *saved = &pipeline->saved;
    struct map_file *file = saved->file;
    const struct video_input *input = pipeline->input;
    const bool is_part = input->excerpt.is_part;
    const int64_t frames = pipeline->carve.pushed;
    const double span = (double)(file->last_us - file->first_us);
    const double length = is_part ? (double)input->whole_duration_us
                                  : (double)(frames + 1) * period_us_of(input->frame_rate);
    bool has_slipped = frames != file->count;
    if (saved->go_by_time) {
        has_slipped = saved->may_slip || (length > 0 && span > length * saved->scale);
    } else if (is_part && has_slipped) {
        const int is_paired = saved->may_slip ? has_map_per_frame(pipeline) : 1;
        if (is_paired < 0)
            return -1;
        has_slipped = !is_paired;
    }
    if (has_slipped)
        reporter_log(&file->reporter, SC_LOG_WARNING,
                     "its %" PRId64 " seam maps, from %g s to %g s, do not match the frames of %s, "
                     "and may be out of step",
                     file->count, (double)file->first_us / 1e6, (double)file->last_us / 1e6,
                     file->reporter.channel->input_path);
    return 0;
}

/* With --fps, maps are dropped and repeated by the same rule as the frames. Without it, a frame
 * takes the middle one of those that --fps once made of it. Moves the file to the map of the next
 * picture to be foreseen, or to its end. */
static int pick_by_time(struct pipeline *pipeline, bool is_needed)
{
    struct saved_maps *saved = &pipeline->saved;
    struct map_file *file = saved->file;
    const double period = period_us_of(pipeline->input->frame_rate);
    const double middle =
        pipeline->input->is_retimed ? 0 : period / 2 - map_file_step_us(file) * 3 / 8;
    const int64_t period_us = (int64_t)av_clipd(period * saved->scale, 0, 0x1p52);
    const int64_t due_us = saved_maps_time_us(
        saved, (double)saved->first_us + (double)pipeline->carve.foreseen * period + middle);
    struct map_place map = map_at(file, saved->offset);
    while (map.end >= 0 && map.end < file->source.size) {
        const struct map_place next = map_at(file, map.end);
        if (next.end >= 0 && due_us < retimer_deadline(map.time_us, next.time_us, period_us))
            break;
        saved->offset = map.end;
        map = next;
    }
    if (map.end < 0)
        return -1;
    /* A map records no duration, so the last one is used for as long as its frame is repeated. */
    const int64_t shown_us =
        is_needed ? saved_maps_time_us(saved, (double)saved->shown_us) : due_us;
    const bool is_past =
        is_needed ? map.end == file->source.size &&
                        shown_us > map.time_us + file->longest_step_us / 2 + TIME_SLACK_US
                  : due_us > file->last_us + TIME_SLACK_US || due_us >= file->end_us;
    file->offset = is_past ? file->source.size : saved->offset;
    return 0;
}

int saved_maps_read(struct pipeline *pipeline, struct blob *map)
{
    struct map_file *file = pipeline->saved.file;
    const bool is_needed = pipeline->carve.foreseen == pipeline->carve.pushed;
    if (pipeline->saved.go_by_time && pick_by_time(pipeline, is_needed))
        return -1;
    const int has_next = is_needed ? 1 : map_file_has_next(file);
    return has_next > 0 ? map_file_read(file, map) : has_next;
}
