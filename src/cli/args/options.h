/* What the command line asks for. */
#ifndef CLI_ARGS_OPTIONS_H
#define CLI_ARGS_OPTIONS_H

#include <stdbool.h>

#include "cli/args/size.h"
#include "media/types.h"
#include "seamcarve.h"

struct shard {
    int index, count; /* a count of 0: the whole batch */
};

struct batch_options {
    const char *files_from;
    struct shard shard;
    bool recursive, update, dry_run;
};

enum { MAX_REGIONS = 256 };

struct region_list {
    struct media_region items[MAX_REGIONS];
    int count; /* above MAX_REGIONS only on wrong usage */
};

/* Strings point into argv. */
struct options {
    struct size_options size;
    sc_params params; /* without a size; `threads` is for all files together */
    struct region_list regions;
    struct media_reading reading;
    struct media_output output; /* `path` and, unless --format was given, `format` are NULL */
    const char *destination;    /* -o; NULL for IN OUT, where `output_path` is set instead */
    const char *output_path;
    const char *view_paths[MEDIA_VIEW_COUNT]; /* NULL where there is no such view */
    const char *save_map, *use_map;
    bool ramp;
    struct batch_options batch;
    char **inputs;
    int input_count;
    bool quiet, verbose, stats, help, version;
};

static inline bool options_remove_a_region(const struct options *options)
{
    for (int i = 0; i < options->regions.count; i++)
        if (options->regions.items[i].remove)
            return true;
    return false;
}

#endif
