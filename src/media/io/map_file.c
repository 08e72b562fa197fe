#include "media/io/map_file.h"

#include <inttypes.h>
#include <math.h>

/* Containers round times differently, Matroska to a millisecond. */
enum { TIME_SLACK_US = 1500 };
/* The offset of the version in a map's header; see docs/maps.md. */
enum { AT_VERSION = 8 };

/* Forged times are cut to this, so that sums of them cannot overflow. */
#define LATEST_US (INT64_C(1) << 52)

static int64_t bounded(double time_us)
{
    return (int64_t)fmin(fmax(time_us, -LATEST_US), LATEST_US);
}

int64_t map_file_measure(struct map_file *file, int64_t offset, int64_t *time_us)
{
    struct reporter *reporter = &file->reporter;
    const int64_t left = file->source.size - offset;
    uint8_t header[SC_MAP_HEADER_SIZE];
    *time_us = 0;
    if (left < SC_MAP_HEADER_SIZE)
        return fail_input(reporter, offset ? "is cut short" : "is too short for a seam map");
    if (source_read_at(&file->source, header, sizeof header, offset))
        return -1;

    uint64_t size;
    int width, height;
    const int status = sc_map_header(header, &size, &width, &height);
    if (status == SC_EUNSUPPORTED)
        return fail_input(reporter, "is a seam map from a later release of seamcarve");
    if (status != SC_OK || size < SC_MAP_HEADER_SIZE)
        return fail_input(reporter, offset ? "is damaged" : "is not a seam map");
    if (width != file->width || height != file->height)
        return fail_input(reporter, "is a seam map for %dx%d, not for the %dx%d picture in %s",
                          width, height, file->width, file->height, reporter->channel->input_path);
    file->counts_from_excerpt = header[AT_VERSION] == 1;
    *time_us = bounded((double)sc_map_time(header));
    return size > (uint64_t)left ? fail_input(reporter, "is cut short") : (int64_t)size;
}

int map_file_open(struct map_file *file, const char *path, const struct media_info *input,
                  struct report_channel *channel)
{
    *file = (struct map_file){
        .reporter = {.channel = channel, .side_input_path = path},
        .width = input->width,
        .height = input->height,
        .end_us = INT64_MAX,
    };
    if (source_open(&file->source, path, &(struct media_reading){0}, &file->reporter) ||
        source_rewind(&file->source))
        return -1;
    for (int64_t offset = 0, size, time_us; offset < file->source.size; offset += size) {
        if ((size = map_file_measure(file, offset, &time_us)) < 0)
            return -1;
        const int64_t step = time_us - file->last_us;
        if (!file->count)
            file->first_us = time_us;
        if (file->count == 1 || step < file->shortest_step_us)
            file->shortest_step_us = step;
        if (file->count == 1 || step > file->longest_step_us)
            file->longest_step_us = step;
        file->last_us = time_us;
        file->count++;
    }
    return 0;
}

bool map_file_is_even(const struct map_file *file)
{
    return file->shortest_step_us > 0 &&
           file->longest_step_us - file->shortest_step_us <= TIME_SLACK_US;
}

bool map_file_has_step(const struct map_file *file, double step_us)
{
    return fabs(map_file_step_us(file) - step_us) * (double)(file->count - 1) <= TIME_SLACK_US;
}

int map_file_seek(struct map_file *file, const struct map_excerpt *excerpt)
{
    /* The maps may come from another video that has the same frames at another rate. */
    const double own_step = excerpt->interval_us;
    const bool is_foreign =
        own_step > 0 && map_file_is_even(file) && !map_file_has_step(file, own_step);
    const double step = is_foreign ? map_file_step_us(file) : 0,
                 scale = is_foreign ? step / own_step : 1;
    const double start = (double)excerpt->start_us * scale;
    /* Version 1 maps do not record where they began. If they are too few to reach the excerpt's end
     * from the video's start, they were saved for the excerpt. */
    const double covered = (double)(file->last_us - file->first_us + 2 * file->longest_step_us);
    if (file->counts_from_excerpt && covered < start + (double)excerpt->length_us * scale)
        return 0;
    const double delay = excerpt->is_opening ? fmax(start - (double)file->first_us, 0) : 0;
    const int64_t start_us = bounded(start - delay + (step > 0 ? step / 2 : TIME_SLACK_US));
    if (start_us < file->first_us || start_us - file->last_us >= file->longest_step_us)
        return fail_input(&file->reporter,
                          "has seam maps from %g s to %g s, but --time starts at %g s of %s",
                          (double)file->first_us / scale / 1e6, (double)file->last_us / scale / 1e6,
                          (double)excerpt->start_us / 1e6, file->reporter.channel->input_path);
    if (excerpt->end_us < INT64_MAX)
        file->end_us = bounded((double)excerpt->end_us * scale - delay);

    file->offset = 0;
    for (int64_t offset = 0, size, time_us; offset < file->source.size; offset += size) {
        if ((size = map_file_measure(file, offset, &time_us)) < 0)
            return -1;
        if (time_us > start_us)
            break;
        file->offset = offset;
    }
    return 0;
}

int map_file_has_next(struct map_file *file)
{
    int64_t time_us;
    if (file->offset == file->source.size)
        return 0;
    return map_file_measure(file, file->offset, &time_us) < 0 ? -1 : time_us < file->end_us;
}

int map_file_read(struct map_file *file, struct blob *map)
{
    if (file->offset == file->source.size)
        return fail_input(&file->reporter,
                          "has seam maps for only %" PRId64 " frames of %s, from %g s to %g s",
                          file->count, file->reporter.channel->input_path,
                          (double)file->first_us / 1e6, (double)file->last_us / 1e6);
    int64_t time_us;
    const int64_t size = map_file_measure(file, file->offset, &time_us);
    if (size < 0)
        return -1;
    file->offset += size;
    return source_read_blob(&file->source, map, (size_t)size, file->offset - size);
}
