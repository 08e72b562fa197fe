/* What the command line asks for. */
#ifndef CLI_ARGS_OPTIONS_H
#define CLI_ARGS_OPTIONS_H

#include "cli/args/size.h"

struct shard {
    int index, count; /* a count of 0: the whole batch */
};

enum { MAX_REGIONS = 256, MAX_OPTIONS = 128 };

/* The files that are written beside the results: each enum media_view, and then the saved map. */
enum { SAVED_MAP = MEDIA_VIEW_COUNT, SIDE_OUTPUTS };

/* The regions, and the file of --importance, which is read like a mask. */
struct region_list {
    struct media_region items[MAX_REGIONS];
    int count; /* above MAX_REGIONS only on wrong usage */
};

struct focus_area {
    struct media_rect rect; /* a point has no width or height */
    struct media_span span; /* zero: always */
};

struct focus_list {
    struct focus_area items[SC_MOST_FOCUSES];
    int count; /* above SC_MOST_FOCUSES only on wrong usage */
};

struct fill_option {
    bool is_given;
    enum sc_fill kind;
    uint32_t colour; /* sRGB, as 0xRRGGBB */
};

/* Strings point into argv. */
struct options {
    struct size_options size;
    sc_params params;        /* has no sizes; `threads` is shared by all files */
    struct fill_option fill; /* as given; `params` and `output` have what follows from it */
    struct focus_list focus;
    struct region_list regions;
    struct media_reading reading;
    struct media_output output; /* `path` and, unless --format was given, `format` are NULL */
    const char *destination;    /* -o; NULL for IN OUT, where `output_path` is set instead */
    const char *output_path;
    const char *side_outputs[SIDE_OUTPUTS];   /* NULL where not wanted */
    const char *side_inputs[MAX_REGIONS + 1]; /* the masks' files, and then `use_map` */
    int mask_count, side_input_count;
    const char *use_map, *files_from, *stats_path, *report_path;
    bool zoom, no_split, ramp, keeps_time, keeps_private;
    char warning[80]; /* about the command line itself; empty if there is none */
    struct shard shard;
    bool given[MAX_OPTIONS]; /* for each row of option_table */
    char **inputs;
    int input_count;
    bool force; /* -u replaces outputs too, but only this replaces an input */
    bool recursive, update, dry_run, quiet, verbose, stats, help, version;
};

/* The index of the first region of this use, or -1. */
static inline int region_list_find(const struct region_list *regions, enum mask_use use)
{
    for (int i = 0; i < regions->count && i < MAX_REGIONS; i++)
        if (regions->items[i].use == use)
            return i;
    return -1;
}

static inline bool options_remove_a_region(const struct options *options)
{
    return region_list_find(&options->regions, MASK_REMOVE) >= 0;
}

static inline bool options_write_files(const struct options *options)
{
    return !media_format_is_null(options->output.format);
}

static inline bool options_fit_a_slot(const struct options *options)
{
    return options->size.aspects.count || options->size.slots.count;
}

/* The method that the command line implies. A saved map may record another. */
static inline enum sc_method options_method(const struct options *options)
{
    const sc_params *params = &options->params;
    if (params->look == SC_LOOK_CLASSIC)
        return SC_METHOD_SEAMS;
    if (params->method != SC_METHOD_DEFAULT)
        return params->method;
    return (params->amount || params->rigidity) && !options->use_map ? SC_METHOD_WARP
                                                                     : SC_METHOD_AUTO;
}

#endif
