/* Opens an input and hands it to the still or the video flow. */
#include "media/media.h"

#include <stdlib.h>

#include "media/module.h"
#include "media/sniff.h"
#include "media/still.h"

struct media_input {
    struct report_channel channel;
    struct reporter reporter;
    struct media_info info;
    struct source source;
    struct still_input still;
    const struct video_module *video_module;
    struct video_input *video;
};

int media_probe_video(struct media_error *error)
{
    struct report_channel channel;
    report_channel_init(&channel, NULL, NULL);
    const bool loaded = module_load_video(&(struct reporter){.channel = &channel}) != NULL;
    if (!loaded)
        *error = channel.error;
    report_channel_destroy(&channel);
    return loaded ? 0 : -1;
}

static int read_header(struct media_input *input)
{
    struct source *source = &input->source;
    if (source->kind != FORMAT_NULL && !sniff_is_animation(source->kind, source->fd)) {
        const struct still_reader *reader = still_reader_for(&input->reporter, source->kind);
        return reader ? still_open(&input->still, reader, source, &input->info) : -1;
    }
    if (!(input->video_module = module_load_video(&input->reporter)))
        return -1;
    return input->video_module->open(&input->video, source, &input->info);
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
    if (source_open(&input->source, path, rules, &input->reporter) || read_header(input)) {
        *error = input->channel.error;
        media_close(input);
        return -1;
    }
    *out = input;
    return 0;
}

const struct media_info *media_info(const struct media_input *input)
{
    return &input->info;
}

static int run_job(struct media_input *input, const struct media_task *task,
                   struct media_report *report)
{
    struct destinations destinations;
    if (destinations_open(&destinations, &input->channel, &input->info, task,
                          (struct side_inputs){0}))
        return -1;
    sc_params params = task->params;
    params.width = params.sizes[0].width;
    params.height = params.sizes[0].height;
    params.views = destinations_views(&destinations);
    const struct media_job job = {
        .reporter = &input->reporter,
        .params = &params,
        .destinations = &destinations,
        .square_pixels = task->square_pixels,
        .ramp = task->ramp,
        .report = report,
    };
    const int status = input->info.video ? input->video_module->carve(input->video, &job)
                                         : still_carve(&input->still, &job);
    /* A codec library can swallow the failure of a callback, such as a write. */
    if (status || input->channel.failed) {
        destinations_discard(&destinations);
        return -1;
    }
    return destinations_commit(&destinations);
}

int media_set_regions(struct media_input *input, const struct media_region *regions, int count,
                      sc_removal *removal, struct media_error *error)
{
    (void)regions;
    *removal = (sc_removal){.width = input->info.width, .height = input->info.height};
    *error = (struct media_error){input->channel.input_path, "regions are not supported"};
    return count ? -1 : 0;
}

int media_carve(struct media_input *input, const struct media_task *task,
                struct media_report *report, struct media_error *error)
{
    *report = (struct media_report){0};
    const int status = run_job(input, task, report);
    if (status)
        *error = input->channel.error;
    return status;
}

void media_close(struct media_input *input)
{
    if (!input)
        return;
    still_close(&input->still);
    if (input->video)
        input->video_module->close(input->video);
    source_close(&input->source);
    report_channel_destroy(&input->channel);
    free(input);
}
