#include "cli/request.h"

#include <inttypes.h>
#include <stdio.h>

static const struct media_format *usual_format(const struct options *options,
                                               const struct media_info *source)
{
    return options->ramp && !source->format->video ? media_format_by_name("mp4") : source->format;
}

const struct media_format *request_format(const struct options *options, const char *path,
                                          const struct media_info *source)
{
    const struct media_format *format = options->output.format;
    if (!format && path)
        format = media_format_by_path(path);
    return format ? format : usual_format(options, source);
}

/* The Output options are meant for the result, and might not suit a view's format. */
static struct media_output describe_view(const char *path, const struct options *options,
                                         const struct media_info *source)
{
    const struct media_format *named = path ? media_format_by_path(path) : NULL;
    return (struct media_output){.path = path,
                                 .format = named ? named : usual_format(options, source),
                                 .overwrite = options->output.overwrite,
                                 .crf = -1};
}

static bool check_limits(struct size size, const struct media_info *source,
                         const struct media_reading *reading, struct media_error *error)
{
    const int64_t max_pixels = reading->max_pixels ? reading->max_pixels : MEDIA_USUAL_MAX_PIXELS;
    char limit[80];
    if (size.width > SC_MAX_SIDE || size.height > SC_MAX_SIDE)
        snprintf(limit, sizeof limit, "a side can have at most %d pixels", SC_MAX_SIDE);
    else if (size.width * size.height > max_pixels)
        snprintf(limit, sizeof limit, "over %" PRId64 " pixels; see --max-pixels", max_pixels);
    else
        return true;
    error->path = NULL;
    snprintf(error->cause, sizeof error->cause,
             "cannot enlarge %dx%d to %" PRId64 "x%" PRId64 ": %s", source->width, source->height,
             size.width, size.height, limit);
    return false;
}

static sc_size describe_size(const struct size_target *target)
{
    sc_size size = {.width = (int)target->carved.width, .height = (int)target->carved.height};
    if (target->written.width != size.width || target->written.height != size.height) {
        size.scaled_width = (int)target->written.width;
        size.scaled_height = (int)target->written.height;
    }
    return size;
}

static void describe_task(struct request *request, int size_count, const struct options *options,
                          const struct media_info *source)
{
    request->task = (struct media_task){.params = options->params,
                                        .results = request->results,
                                        .save_map = options->save_map,
                                        .use_map = options->use_map,
                                        .square_pixels = options->size.slot.width != 0,
                                        .ramp = options->ramp};
    request->task.params.sizes = request->sizes;
    request->task.params.size_count = size_count;
    for (int view = 0; view < MEDIA_VIEW_COUNT; view++)
        request->task.views[view] = describe_view(options->view_paths[view], options, source);
}

bool request_resolve(struct request *request, struct media_input *input,
                     const struct media_format *format, const struct options *options,
                     struct media_error *error)
{
    const struct media_info *source = media_info(input);
    const struct region_list *regions = &options->regions;
    sc_removal removal = {.width = source->width, .height = source->height};
    if (regions->count &&
        media_set_regions(input, regions->items, regions->count, &removal, error) != 0)
        return false;

    const struct size_basis basis = {
        .source = source,
        .after_removal = {removal.width, removal.height},
        /* An animation can have any size; only video encoders want an even one. */
        .even = !(media_format_is_null(format) ? usual_format(options, source) : format)->photo,
    };
    struct size_target targets[SC_MOST_SIZES];
    const int count = size_resolve(&options->size, &basis, targets);
    for (int i = 0; i < count; i++) {
        if (!check_limits(targets[i].carved, source, &options->reading, error) ||
            !check_limits(targets[i].written, source, &options->reading, error))
            return false;
        request->sizes[i] = describe_size(&targets[i]);
        request->named[i] = targets[i].named;
        request->results[i] = options->output;
        request->results[i].format = format;
    }
    describe_task(request, count, options, source);
    return true;
}
