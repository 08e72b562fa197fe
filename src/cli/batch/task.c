#include "cli/batch/task.h"

#include <inttypes.h>
#include <stdarg.h>

#include "cli/batch/update.h"
#include "media/crop.h"
#include "media/verdict.h"
#include "platform/platform.h"

bool task_fail(struct task *task, const char *path, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(task->error.cause, sizeof task->error.cause, format, arguments);
    va_end(arguments);
    task->error.path = path;
    return false;
}

static bool check_limits(struct task *task, struct size size)
{
    const struct media_info *source = media_info(task->input);
    const int64_t max_pixels = task->media.params.max_pixels;
    struct text limit = {""};
    if (size.width > SC_MAX_SIDE || size.height > SC_MAX_SIDE)
        text_add(&limit, "a side can have at most %d pixels", SC_MAX_SIDE);
    else if (size.width * size.height > max_pixels)
        text_add(&limit, "over %" PRId64 " pixels; see --max-pixels", max_pixels);
    else
        return true;
    return task_fail(task, NULL, "cannot enlarge %dx%d to %" PRId64 "x%" PRId64 ": %s",
                     source->width, source->height, size.width, size.height, limit.chars);
}

/* A point in pixels is the centre of that pixel. */
static double share_of(struct media_length offset, int side)
{
    const double value = (double)offset.value;
    return offset.is_percentage ? value / (100.0 * NUMBER_ONE) : (value + 0.5) / side;
}

/* Returns false for a region that is outside the picture. */
static bool resolve_region(sc_box *box, const struct media_rect *region, int width, int height)
{
    if (!region->width.value) {
        const double x = share_of(region->x, width), y = share_of(region->y, height);
        *box = (sc_box){x, y, x, y};
        return x <= 1 && y <= 1;
    }
    struct pixel_rect rect;
    if (!rect_in_pixels(&rect, region, width, height))
        return false;
    *box = (sc_box){(double)rect.x / width, (double)rect.y / height,
                    (double)(rect.x + rect.width) / width, (double)(rect.y + rect.height) / height};
    return true;
}

static bool resolve_focus(struct task *task)
{
    const struct media_info *source = media_info(task->input);
    const struct focus_list *focus = &task->options->focus;
    sc_params *params = &task->media.params;
    for (int i = 0; i < focus->count; i++) {
        const struct focus_area *area = &focus->items[i];
        if (!resolve_region(&task->focus[i], &area->rect, source->width, source->height))
            return task_fail(task, NULL, "a %s to focus on is outside the %dx%d picture",
                             area->rect.width.value ? "rectangle" : "point", source->width,
                             source->height);
        task->focus_periods[i] = (sc_period){INT64_MIN, INT64_MAX};
        if (area->span.end_us) {
            task->focus_periods[i] = (sc_period){area->span.start_us, area->span.end_us};
            params->focus_periods = task->focus_periods;
        }
    }
    params->focus = focus->count ? task->focus : NULL;
    params->focus_count = focus->count;
    return true;
}

const char *find_time_outside(const struct options *options, struct media_span frames,
                              struct media_span *span)
{
    const struct focus_list *focus = &options->focus;
    for (int i = 0; i < focus->count + options->regions.count; i++) {
        const struct media_region *region =
            i < focus->count ? NULL : &options->regions.items[i - focus->count];
        *span = region ? region->span : focus->items[i].span;
        if (span->end_us && !media_spans_overlap(*span, frames))
            return !region ? "--focus" : region->use == MASK_REMOVE ? "--remove" : "--protect";
    }
    return NULL;
}

static bool check_times(struct task *task)
{
    const int64_t length_us = media_info(task->input)->whole_duration_us;
    struct media_span whole = {0}, span;
    if (task->is_from_video)
        whole.end_us = length_us ? length_us : INT64_MAX;
    const char *option = find_time_outside(task->options, whole, &span);
    if (option && task->is_from_video)
        return task_fail(task, NULL, "%s starts at %g s, but it ends at %g s", option,
                         (double)span.start_us / 1e6, (double)length_us / 1e6);
    return !option || task_fail(task, NULL, "is a photo, so %s takes no time", option);
}

/* Video containers record the pixel aspect. JPEG, PNG and TIFF record densities, but browsers
 * ignore those, so they are relied on only if the input is a photo too. */
static bool holds_pixel_shape(const struct media_format *format, bool stays_a_photo)
{
    const enum format_id id = format_of(format)->id;
    return !format->photo ||
           (stays_a_photo && (id == FORMAT_JPEG || id == FORMAT_PNG || id == FORMAT_TIFF));
}

/* Reads masks, since a removal may decide the size. Returns how many sizes, or 0 on failure. */
static int resolve_sizes(struct task *task, const struct media_format *format,
                         struct size_target targets[SC_MOST_SIZES])
{
    const struct options *options = task->options;
    const struct media_info *source = media_info(task->input);
    const struct region_list *regions = &options->regions;
    sc_removal removal = {.width = source->width, .height = source->height};
    if (regions->count &&
        media_set_regions(task->input, regions->items, regions->count, &removal, &task->error) != 0)
        return 0;

    const struct media_format *written =
        media_format_is_null(format) ? naming_default_format(options, source) : format;
    const struct size_basis basis = {
        .source = source,
        .after_removal = {removal.width, removal.height},
        /* An animation can have any size; only video encoders want an even one. */
        .even = !written->photo,
        .makes_square = source->aspect_num != source->aspect_den &&
                        !holds_pixel_shape(written, !task->is_from_video && !options->ramp),
    };
    task->media.square_pixels = options->size.slots.count || basis.makes_square;
    const int count = size_resolve(&options->size, &basis, targets);
    for (int i = 0; i < count; i++) {
        const struct size carved = targets[i].carved, scaled = targets[i].written;
        if (!check_limits(task, carved) || !check_limits(task, scaled))
            return 0;
        task->sizes[i] = (sc_size){.width = (int)carved.width, .height = (int)carved.height};
        if (scaled.width != carved.width || scaled.height != carved.height) {
            task->sizes[i].scaled_width = (int)scaled.width;
            task->sizes[i].scaled_height = (int)scaled.height;
        }
    }
    return count;
}

/* Releases the old grant before taking the new, so that two files never wait for each other. */
static void reserve(struct task *task, const struct workload *workload)
{
    struct budget *budget = &task->batch->budget;
    const struct grant grant = budget_estimate(budget, workload, task->batch->queued);
    if (grant.bytes <= task->grant.bytes && grant.descriptors <= task->grant.descriptors)
        return;
    if (task->grant.bytes)
        budget_return(budget, &task->grant);
    const int64_t start_ns = sc_clock_ns();
    /* There is no device yet while outputs are only being named. */
    if (task->options->params.device)
        budget_set_aside(budget, (int64_t)sc_device_memory(task->options->params.device));
    budget_take(budget, &grant);
    task->waited_ns += sc_clock_ns() - start_ns;
    task->grant = grant;
}

static struct workload guess_workload(const struct media_input *input,
                                      const struct options *options)
{
    const struct media_info *source = media_info(input);
    return (struct workload){.source_pixels = (int64_t)source->width * source->height,
                             .is_moving = source->video || options->ramp,
                             .masks = options->mask_count};
}

/* Reserves memory by the uncropped size, since --crop auto decodes it all in media_open(). */
static void reserve_for_uncropped(struct task *task, struct workload *workload)
{
    struct media_reading whole = task->options->reading;
    whole.crop = MEDIA_CROP_NONE;
    struct media_input *input;
    if (media_open(&input, task->job->input, &whole, NULL, &task->error) != 0)
        return;
    *workload = guess_workload(input, task->options);
    media_close(input);
    reserve(task, workload);
}

static void reserve_for_results(struct task *task, struct workload workload,
                                const struct media_format *format)
{
    workload.outputs = task->media.params.size_count;
    for (const sc_size *size = task->sizes; size < task->sizes + workload.outputs; size++)
        workload.result_pixels +=
            (int64_t)size->width * size->height + (int64_t)size->scaled_width * size->scaled_height;
    /* These formats need as much memory as a video encoder, even for one picture. */
    const enum format_id id = format_of(format)->id;
    workload.has_costly_encoder = id == FORMAT_AVIF || id == FORMAT_HEIC || id == FORMAT_JXL;
    reserve(task, &workload);
    task->media.params.threads = task->grant.threads;
}

/* -u replaces outputs, but without -f never a file that the run reads. Planning has kept the other
 * inputs safe, unless this job's names could not be foreseen. */
static bool may_overwrite(const char *path, const struct job *job, const struct options *options)
{
    if (options->force || !options->output.overwrite)
        return options->force;
    const struct file_facts old = file_facts_of(path);
    const char *list = options->files_from;
    if (file_is_same(&old, &job->file) || file_would_replace(path, job->input) ||
        (list && file_would_replace(path, list)))
        return false;
    return job->outputs.count || old.kind == FILE_ABSENT || record_vouches_for(path, job);
}

static bool describe_outputs(struct task *task, const struct media_format *format,
                             const struct size_target *targets)
{
    const struct options *options = task->options;
    const struct job *job = task->job;
    const struct media_info *source = media_info(task->input);
    for (int i = 0; i < task->media.params.size_count; i++) {
        const char *cause =
            naming_add(&task->outputs, &task->batch->naming, job, source, targets[i].named);
        if (cause)
            return task_fail(task, NULL, "%s", cause);
        struct media_output *result = &task->results[i];
        *result = options->output;
        result->path = task->outputs.items[i];
        result->format = format;
        result->verdict = &task->verdicts[i];
        if (options->keeps_time && job->file.kind == FILE_REGULAR)
            result->modified = &job->file.modified;
        result->replaces_input =
            options_write_files(options) && file_would_replace(result->path, job->input);
        result->overwrite = may_overwrite(result->path, job, options);
        /* Copies may be published, so they lose private tags. A result in place keeps them. */
        result->strip_private |= !options->keeps_private && !result->replaces_input;
    }
    /* The Output options are meant for the results, and might not suit a view's format. */
    for (int view = 0; view < MEDIA_VIEW_COUNT; view++) {
        const char *path = options->side_outputs[view];
        const struct media_format *named = path ? media_format_by_path(path) : NULL;
        task->media.views[view] =
            (struct media_output){.path = path,
                                  .format = named ? named : naming_default_format(options, source),
                                  .overwrite = path && may_overwrite(path, job, options),
                                  .strip_private = !options->keeps_private,
                                  .crf = -1};
    }
    return true;
}

bool task_prepare(struct task *task, const struct media_listener *listener)
{
    const struct options *options = task->options;
    const struct media_reading *reading = &options->reading;
    const struct job *job = task->job;
    struct workload workload = {0};
    if (reading->crop && task->batch->budget.files > 1 && job->file.kind == FILE_REGULAR)
        reserve_for_uncropped(task, &workload);
    if (media_open(&task->input, job->input, reading, listener, &task->error) != 0)
        return false;
    const struct media_format *format =
        naming_format(&task->batch->naming, job, media_info(task->input));
    task->is_from_video = media_info(task->input)->video;
    if (task->is_from_video && !format->video && !options->ramp)
        media_use_first_frame(task->input, format);
    if (!workload.source_pixels)
        workload = guess_workload(task->input, options);
    if (options->regions.count)
        reserve(task, &workload);

    task->media = (struct media_task){.params = options->params,
                                      .results = task->results,
                                      .save_map = options->side_outputs[SAVED_MAP],
                                      .use_map = options->use_map,
                                      .ramp = options->ramp};
    sc_params *params = &task->media.params;
    struct size_target targets[SC_MOST_SIZES];
    params->max_pixels = reading->max_pixels ? reading->max_pixels : MEDIA_DEFAULT_MAX_PIXELS;
    params->sizes = task->sizes;
    params->size_count = check_times(task) ? resolve_sizes(task, format, targets) : 0;
    if (!params->size_count || !resolve_focus(task))
        return false;
    reserve_for_results(task, workload, format);
    return describe_outputs(task, format, targets);
}

void task_release(struct task *task)
{
    media_close(task->input);
    for (int i = 0; i < task->media.params.size_count; i++)
        verdict_release(&task->verdicts[i]);
    string_list_free(&task->outputs);
    if (task->grant.bytes)
        budget_return(&task->batch->budget, &task->grant);
}
