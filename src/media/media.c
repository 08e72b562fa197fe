/* Opens an input and hands it to the code for photos or for video. */
#include "media/media.h"

#include <stdlib.h>

#include "media/still_carve.h"

struct media_input {
    struct report_channel channel;
    struct reporter reporter;
    struct input_file file;
    struct mask_set masks;
};

int media_probe_module(const char *name, struct media_error *error)
{
    struct report_channel channel;
    report_channel_init(&channel, NULL, NULL);
    const bool loaded = module_load_still(&(struct reporter){.channel = &channel}, name) != NULL;
    if (!loaded)
        *error = channel.error;
    report_channel_destroy(&channel);
    return loaded ? 0 : -1;
}

int media_open(struct media_input **out, const char *path, const struct media_reading *rules,
               const struct media_listener *listener, struct media_error *error)
{
    *out = NULL;
    struct media_input *input = calloc(1, sizeof *input);
    if (!input) {
        *error = (struct media_error){path, "out of memory"};
        return -1;
    }
    report_channel_init(&input->channel, path, listener);
    input->reporter.channel = &input->channel;
    if (source_open(&input->file.source, path, rules, &input->reporter) ||
        input_file_read_header(&input->file)) {
        *error = input->channel.error;
        media_close(input);
        return -1;
    }
    *out = input;
    return 0;
}

const struct media_info *media_info(const struct media_input *input)
{
    return &input->file.info;
}

void media_use_first_frame(struct media_input *input, const struct media_format *format)
{
    struct media_info *info = &input->file.info;
    info->video = false;
    info->format = format;
    /* A duration of 0 would mean unknown, and mask videos would be read to their end. */
    info->frames = info->duration_us = 1;
}

/* Refuses a result in place that would lack frames, and reads the one frame that a still takes. */
static int select_frames(struct input_file *file, const struct destination *result)
{
    const bool takes_first = file->video && !file->info.video;
    if (result->output->replaces_input && (takes_first || file->source.trailer & LEFT_OUT_PICTURES))
        return fail_output(
            result->reporter,
            "is not replaced, since that would lose its further frames; name another output");
    if (!takes_first)
        return 0;
    reporter_log(result->reporter, SC_LOG_WARNING,
                 "%s is written as a still; only the first frame is carved",
                 result->output->format->name);
    return file->video_module->first_frame(file->video, &file->still);
}

int media_set_regions(struct media_input *input, const struct media_region *regions, int count,
                      sc_removal *removal, struct media_error *error)
{
    if (mask_set_open(&input->masks, &input->file, regions, count)) {
        *error = input->channel.error;
        return -1;
    }
    *removal = input->masks.removal;
    return 0;
}

static int fill_destinations(struct media_input *input, const struct media_task *task,
                             const struct destinations *destinations, struct media_report *report)
{
    struct input_file *file = &input->file;
    if (select_frames(file, &destinations->of[0]))
        return -1;
    sc_params params = task->params;
    const struct destination *views = &destinations->of[destinations->result_count];
    params.views = (views[MEDIA_ENERGY].file ? SC_VIEW_ENERGY : 0) |
                   (views[MEDIA_SEAMS].file ? SC_VIEW_SEAMS : 0);
    struct frame_inputs frame_inputs = {
        .reporter = &input->reporter,
        .input = file,
        .masks = &input->masks,
        .map_path = task->use_map,
        .saved_maps = destinations->of[destinations->count].file,
    };
    const struct media_job job = {
        .reporter = &input->reporter,
        .params = &params,
        .destinations = destinations,
        .frame_inputs = &frame_inputs,
        .square_pixels = task->square_pixels,
        .ramp = task->ramp,
        .report = report,
    };
    int status = frame_inputs_open(&frame_inputs, &params);
    if (!status)
        status = file->info.video ? file->video_module->carve(file->video, &job)
                                  : still_carve(&file->still, &job);
    frame_inputs_close(&frame_inputs);
    return status;
}

int media_carve(struct media_input *input, const struct media_task *task,
                struct media_report *report, struct media_error *error)
{
    *report = (struct media_report){0};
    struct destinations destinations;
    /* A codec library can swallow the failure of a callback, such as a write. */
    const bool failed =
        destinations_open(&destinations, &input->channel, &input->file.info, task, &input->masks) ||
        fill_destinations(input, task, &destinations, report) || input->channel.failed;
    const int status = destinations_close(&destinations, failed ? -1 : 0);
    if (status)
        *error = input->channel.error;
    return status;
}

void media_report_release(struct media_report *report)
{
    free(report->objects);
    previews_release(&report->previews);
}

void media_close(struct media_input *input)
{
    if (!input)
        return;
    mask_set_close(&input->masks);
    input_file_close(&input->file);
    report_channel_destroy(&input->channel);
    free(input);
}
