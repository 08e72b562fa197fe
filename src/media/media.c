/* Opens an input and hands it to the still or the video flow. */
#include "media/media.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "media/module.h"
#include "media/sniff.h"
#include "media/still.h"

struct media_input {
    struct report_channel channel;
    struct reporter reporter;
    struct media_info info;
    int fd;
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

static int open_file(struct media_input *input, const char *path)
{
    struct reporter *reporter = &input->reporter;
    struct stat status;
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    input->fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (input->fd < 0 || fstat(input->fd, &status))
        return fail_input_errno(reporter, "cannot open", errno);
    if (S_ISDIR(status.st_mode))
        return fail_input(reporter, "is a folder");
    if (!S_ISREG(status.st_mode))
        return fail_input(reporter, "is not a regular file");
    return 0;
}

static int read_header(struct media_input *input)
{
    struct reporter *reporter = &input->reporter;
    uint8_t head[SNIFF_BYTES];
    const ssize_t size = pread(input->fd, head, sizeof head, 0);
    if (size < 0)
        return fail_input_errno(reporter, "cannot read", errno);
    if (!size)
        return fail_input(reporter, "is empty");

    const struct still_kind *kind = sniff_still(head, (size_t)size);
    if (kind && !kind->reader)
        return fail_input(reporter, "%s pictures are not supported", kind->name);
    if (kind)
        return still_open(&input->still, kind->reader, input->fd, reporter, &input->info);

    if (!(input->video_module = module_load_video(reporter)))
        return -1;
    return input->video_module->open(&input->video, input->fd, reporter, &input->info);
}

int media_open(struct media_input **out, const char *path, const struct media_listener *listener,
               struct media_error *error)
{
    *out = NULL;
    struct media_input *input = calloc(1, sizeof *input);
    if (!input) {
        *error = (struct media_error){path, "out of memory"};
        return -1;
    }
    report_channel_init(&input->channel, path, listener);
    input->reporter.channel = &input->channel;
    if (open_file(input, path) || read_header(input)) {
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

static int run_job(struct media_input *input, const struct media_output *outputs, sc_params params,
                   struct media_report *report)
{
    struct destinations destinations;
    if (destinations_open(&destinations, &input->channel, &input->info, outputs))
        return -1;
    params.views = destinations_views(&destinations);
    const struct media_job job = {&input->reporter, &params, destinations.of, report};
    if (input->info.video ? input->video_module->carve(input->video, &job)
                          : still_carve(&input->still, &job)) {
        destinations_discard(&destinations);
        return -1;
    }
    return destinations_commit(&destinations);
}

int media_carve(struct media_input *input, const struct media_output outputs[MEDIA_PRODUCT_COUNT],
                const sc_params *params, struct media_report *report, struct media_error *error)
{
    *report = (struct media_report){0};
    const int status = run_job(input, outputs, *params, report);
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
    if (input->fd >= 0)
        close(input->fd);
    report_channel_destroy(&input->channel);
    free(input);
}
