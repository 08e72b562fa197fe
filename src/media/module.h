/* Modules hold the libraries that are slow to load, so that only a job that uses one pays. */
#ifndef MEDIA_MODULE_H
#define MEDIA_MODULE_H

#include "media/job.h"

struct video_input;

/* The one symbol that modules/video.so exports, under the name seamcarve_video_module. */
struct video_module {
    const char *version; /* SC_VERSION; first, since the rest may differ between versions */
    /* Borrows `fd` and `reporter` until close(), which is due after a failure too. */
    int (*open)(struct video_input **out, int fd, struct reporter *reporter,
                struct media_info *info);
    int (*carve)(struct video_input *input, const struct media_job *job);
    void (*close)(struct video_input *input);
};

/* NULL on failure. A module stays loaded until the process ends. */
const struct video_module *module_load_video(struct reporter *reporter);

#endif
