/* Finds each picture's map in the file that --use-map names. */
#include <math.h>

#include "media/modules/ffmpeg/pipeline/stages.h"

/* Containers round times differently, Matroska to a millisecond. */
enum { TIME_SLACK_US = 1500 };

struct map_place {
    int64_t time_us, end; /* the offset of the next */
};

/* The headers were checked when the file was opened. Gives an end of -1 on failure. */
static struct map_place map_at(struct map_file *file, int64_t offset)
{
    uint8_t header[SC_MAP_HEADER_SIZE];
    uint64_t size;
    int width, height;
    if (source_read_at(&file->source, header, sizeof header, offset))
        return (struct map_place){.end = -1};
    if (sc_map_header(header, &size, &width, &height) != SC_OK || size < sizeof header ||
        size > (uint64_t)(file->source.size - offset))
        return (struct map_place){.end = fail_input(&file->reporter, "changed while it was read")};
    return (struct map_place){av_clip64(sc_map_time(header), -(INT64_C(1) << 52), INT64_C(1) << 52),
                              offset + (int64_t)size};
}

/* Finds the excerpt among the maps, given its first picture. */
static int seek_to_excerpt(struct pipeline *pipeline, int64_t start)
{
    const struct video_input *input = pipeline->input;
    const struct excerpt *excerpt = &input->excerpt;
    const double interval = 1 / av_q2d(input->frame_rate), tick = av_q2d(input->time_base);
    const bool keeps_rate =
        !input->is_retimed && fabs((double)pipeline->read.first_step * tick - interval) < 0.001;
    const struct map_excerpt wanted = {
        .start_us = pipeline_time_us(input, start),
        .end_us = excerpt->end == INT64_MAX
                      ? INT64_MAX
                      : pipeline_time_us(input, excerpt->end - excerpt->slack - excerpt->start),
        .length_us = input->duration_us,
        .interval_us = keeps_rate ? interval * AV_TIME_BASE : 0,
        .maps_per_frame = pipeline_pictures_per_frame(pipeline),
        .is_opening = !input->source->rules.start_us,
    };
    return map_file_seek(pipeline->carve.saved.file, &wanted);
}

int saved_maps_start(struct pipeline *pipeline, int64_t start)
{
    struct saved_maps *saved = &pipeline->carve.saved;
    const struct video_input *input = pipeline->input;
    if (input->excerpt.is_part && seek_to_excerpt(pipeline, start))
        return -1;
    if (!input->is_retimed)
        return 0;
    saved->offset = saved->file->offset;
    saved->first_us = pipeline_time_us(input, start);
    const struct map_place first = map_at(saved->file, saved->offset);
    if (!input->source->rules.start_us || saved->file->counts_from_excerpt)
        saved->shift_us = av_sat_sub64(first.time_us, saved->first_us);
    return first.end < 0 ? -1 : 0;
}

/* With --fps the maps may be at either rate, so they are dropped and repeated by the same rule as
 * the frames. Moves the file to the map of the next picture to be foreseen, or to its end. */
static int pick_by_time(struct pipeline *pipeline, bool is_needed)
{
    struct saved_maps *saved = &pipeline->carve.saved;
    struct map_file *file = saved->file;
    const AVRational period = av_div_q((AVRational){1, pipeline_pictures_per_frame(pipeline)},
                                       pipeline->input->frame_rate);
    const int64_t period_us = av_rescale_q(1, period, AV_TIME_BASE_Q);
    const int64_t own_us = av_sat_add64(
        saved->first_us, av_rescale_q(pipeline->carve.foreseen, period, AV_TIME_BASE_Q));
    const int64_t due_us = av_sat_add64(own_us, saved->shift_us);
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
    /* How long the last map serves is not on record: as long as its frame is repeated. */
    const int64_t shown_us = is_needed ? av_sat_add64(saved->shown_us, saved->shift_us) : due_us;
    const bool is_past =
        is_needed ? map.end == file->source.size &&
                        shown_us > map.time_us + file->longest_step_us / 2 + TIME_SLACK_US
                  : due_us > file->last_us + TIME_SLACK_US || due_us >= file->end_us;
    file->offset = is_past ? file->source.size : saved->offset;
    return 0;
}

int saved_maps_read(struct pipeline *pipeline, struct blob *map)
{
    const struct carve_stage *stage = &pipeline->carve;
    struct map_file *file = stage->saved.file;
    const bool is_needed = stage->foreseen == stage->pushed;
    /* Otherwise they go by count, since a second layer's clock may differ. */
    if (pipeline->input->is_retimed && pick_by_time(pipeline, is_needed))
        return -1;
    const bool is_second_field =
        stage->foreseen % pipeline_pictures_per_frame(pipeline) && file->offset < file->source.size;
    const int has_next = is_needed || is_second_field ? 1 : map_file_has_next(file);
    return has_next > 0 ? map_file_read(file, map) : has_next;
}
