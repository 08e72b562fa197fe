#include "media/destinations.h"

#include <unistd.h>

#include "media/io/links.h"
#include "media/still/writer.h"
#include "media/verdict.h"

/* Standard input and standard output are both "-", but are different files. */
static bool would_replace(const struct destination *destination, const char *read_path)
{
    const char *path = destination->output->path;
    return read_path && !media_is_standard_stream(path) && !media_is_standard_stream(read_path) &&
           links_name_same_file(path, read_path);
}

static int check_path(struct destinations *destinations, int index, const struct media_task *task,
                      const struct mask_set *masks)
{
    const struct destination *destination = &destinations->of[index];
    struct reporter *reporter = destination->reporter;
    /* Only a sole result may replace the input, never a view or one of several sizes. */
    if ((index > 0 || destinations->result_count > 1) &&
        would_replace(destination, reporter->channel->input_path))
        return fail_output(reporter, "is the input");
    if (would_replace(destination, task->use_map))
        return fail_output(reporter, "is the seam map that is used");
    for (int i = 0; i < masks->region_count; i++)
        if (would_replace(destination, masks->regions[i].mask_path))
            return fail_output(reporter, "is a mask");
    for (int earlier = 0; earlier < index; earlier++) {
        const struct destination *other = &destinations->of[earlier];
        if (other->file && links_name_same_file(destination->output->path, other->output->path))
            return fail_output(reporter, "is named as two outputs");
    }
    return 0;
}

static int check_format(struct destination *destination, const struct media_info *input, bool ramp)
{
    const struct media_format *format = destination->output->format;
    struct reporter *reporter = destination->reporter;
    if ((ramp || input->video) && destination->output->max_bytes)
        return fail_output(
            reporter,
            "--max-bytes is for photos; for moving pictures, try --crf, --fps or --max-size");
    if (ramp && !input->video && !format->video)
        return fail_output(
            reporter,
            "--ramp makes an animation, which cannot be written as %s; try gif, webp or mp4",
            format->name);
    if (!(ramp || input->video ? format->video : format->photo))
        return fail_output(reporter, "a %s cannot be written as %s; try %s",
                           input->video ? "video" : "photo", format->name, input->format->name);
    if (ramp || input->video)
        return 0;

    /* The error for a missing module names the output, not the input. */
    struct reporter blames_output = {reporter->channel, .side_input_path = reporter->output_path};
    const struct still_module *codec = still_codec_for(&blames_output, destination->format->id);
    const struct still_writer *writer = codec ? codec->writers[destination->format->id] : NULL;
    if (!writer)
        return -1;
    destination->still_writer = writer;
    if (destination->width > writer->max_side || destination->height > writer->max_side)
        return fail_output(reporter, "%dx%d is too large for %s (at most %d a side)",
                           destination->width, destination->height, format->name, writer->max_side);
    return 0;
}

static int first_given(int scaled, int carved, int source)
{
    return scaled ? scaled : carved ? carved : source;
}

static void describe(struct destinations *destinations, int index, struct report_channel *channel,
                     const struct media_info *input, const struct media_task *task)
{
    const int view = index - destinations->result_count;
    const struct media_output *output = view < 0                  ? &task->results[index]
                                        : view < MEDIA_VIEW_COUNT ? &task->views[view]
                                                                  : &destinations->map_output;
    const sc_size size = view < 0 ? task->params.sizes[index] : (sc_size){0};
    destinations->reporters[index] =
        (struct reporter){.channel = channel, .output_path = output->path};
    destinations->of[index] = (struct destination){
        .reporter = &destinations->reporters[index],
        .output = output,
        .format =
            format_of(output->path && output->format ? output->format : format_by_id(FORMAT_NULL)),
        .width = first_given(size.scaled_width, size.width, input->width),
        .height = first_given(size.scaled_height, size.height, input->height),
        .threads = task->params.threads,
        .is_view = view >= 0,
        .is_repeat = view < 0 && index > 0 && output->format == task->results[0].format,
    };
}

int destinations_open(struct destinations *destinations, struct report_channel *channel,
                      const struct media_info *input, const struct media_task *task,
                      const struct mask_set *masks)
{
    *destinations = (struct destinations){
        .result_count = task->params.size_count,
        .count = task->params.size_count + MEDIA_VIEW_COUNT,
        .map_output = {.path = task->save_map, .overwrite = task->results[0].overwrite},
    };
    for (int index = 0; index <= destinations->count; index++) {
        describe(destinations, index, channel, input, task);
        struct destination *destination = &destinations->of[index];
        const struct media_output *output = destination->output;
        const bool is_map = index == destinations->count;
        if (!output->path || (!is_map && destination->format->id == FORMAT_NULL))
            continue;
        if ((!is_map && check_format(destination, input, task->ramp)) ||
            check_path(destinations, index, task, masks) ||
            output_file_create(&destination->file, output->path, output->overwrite,
                               destination->reporter))
            return -1;
    }
    return 0;
}

/* The first result goes last: it may replace the input, which a failed job must leave as it was. */
int destinations_close(struct destinations *destinations, int status)
{
    const char *created[MAX_DESTINATIONS + 1];
    int created_count = 0;
    for (int index = destinations->count; index >= 0; index--) {
        const struct destination *destination = &destinations->of[index];
        if (!destination->file)
            continue;
        const bool is_new = !output_file_is_stream(destination->file) &&
                            access(destination->output->path, F_OK) != 0;
        if (status || destination_is_withheld(destination))
            output_file_discard(destination->file);
        else if (!(status = output_file_commit(destination->file, destination->output)) && is_new)
            created[created_count++] = destination->output->path;
    }
    while (status && created_count)
        unlink(created[--created_count]);
    return status;
}

sc_picture *destinations_picture(const struct destinations *destinations, int index,
                                 const sc_result *result)
{
    const int view = index - destinations->result_count;
    if (view >= 0)
        return view == MEDIA_ENERGY ? result->energy_view : result->seams_view;
    return index ? result->pictures[index] : result->picture;
}

int destinations_record(const struct destinations *destinations, const sc_result *result,
                        struct media_span span)
{
    for (int index = 0; result->layouts && index < destinations->result_count; index++) {
        const struct destination *destination = &destinations->of[index];
        struct media_verdict *verdict = destination->output->verdict;
        if (!verdict_add_frame(verdict, result->layouts[index], span))
            return fail_no_memory(destination->reporter);
        /* --strict cannot withhold video that has already gone down a pipe. */
        const bool is_gone = !destination->still_writer && destination->file &&
                             output_file_is_stream(destination->file);
        verdict->is_withheld = destination->output->strict && verdict->fault_count && !is_gone;
    }
    return 0;
}
