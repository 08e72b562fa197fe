#include "media/io/map_file.h"

#include <inttypes.h>
#include <stdlib.h>

/* Gives the size of the map at the offset, or -1. */
static int64_t measure_next(struct map_file *file)
{
    struct reporter *reporter = &file->reporter;
    const int64_t left = file->source.size - file->offset;
    uint8_t header[SC_MAP_HEADER_SIZE];
    if (left < SC_MAP_HEADER_SIZE)
        return fail_input(reporter, file->offset ? "is cut short" : "is too short for a seam map");
    if (source_read_at(&file->source, header, sizeof header, file->offset))
        return -1;

    uint64_t size;
    int width, height;
    const int status = sc_map_header(header, &size, &width, &height);
    if (status == SC_EUNSUPPORTED)
        return fail_input(reporter, "is a seam map from a later release of seamcarve");
    if (status != SC_OK || size < SC_MAP_HEADER_SIZE)
        return fail_input(reporter, file->offset ? "is damaged" : "is not a seam map");
    if (width != file->width || height != file->height)
        return fail_input(reporter, "is a seam map for %dx%d, not for the %dx%d picture in %s",
                          width, height, file->width, file->height, reporter->channel->input_path);
    return size > (uint64_t)left ? fail_input(reporter, "is cut short") : (int64_t)size;
}

int map_file_open(struct map_file *file, const char *path, const struct media_info *input,
                  struct report_channel *channel)
{
    *file = (struct map_file){
        .reporter = {.channel = channel, .side_input_path = path},
        .width = input->width,
        .height = input->height,
    };
    if (source_open(&file->source, path, &(struct media_reading){0}, &file->reporter) ||
        source_rewind(&file->source))
        return -1;
    for (; file->offset < file->source.size; file->count++) {
        const int64_t size = measure_next(file);
        if (size < 0)
            return -1;
        file->offset += size;
    }
    file->offset = 0;
    return 0;
}

void map_file_close(struct map_file *file)
{
    source_close(&file->source);
}

int map_file_read(struct map_file *file, struct blob *map)
{
    if (file->offset == file->source.size)
        return fail_input(&file->reporter, "has seam maps for only %" PRId64 " frames of %s",
                          file->count, file->reporter.channel->input_path);
    const int64_t size = measure_next(file);
    if (size < 0)
        return -1;
    if (!(map->bytes = malloc((size_t)size)))
        return fail_no_memory(&file->reporter);
    map->size = (size_t)size;
    file->offset += size;
    return source_read_at(&file->source, map->bytes, map->size, file->offset - size);
}
