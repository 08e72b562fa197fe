/* Modules hold the libraries that are slow to load, so that only a job that uses one pays. */
#ifndef MEDIA_MODULE_H
#define MEDIA_MODULE_H

#include "media/job.h"
#include "media/source.h"

struct video_input;

/* What modules/video.so exports under the name seamcarve_video_module. */
struct video_module {
    const char *version; /* SC_VERSION; first, since the rest may differ between versions */
    /* Borrows `source` until close(), which is due after a failure too. */
    int (*open)(struct video_input **out, struct source *source, struct media_info *info);
    int (*carve)(struct video_input *input, const struct media_job *job);
    void (*close)(struct video_input *input);
};

/* What a module with still codecs exports under the name seamcarve_still_module. Both give NULL for
 * a format that is not theirs. */
struct still_module {
    const char *version;
    const struct still_reader *(*reader)(enum format_id format);
    const struct still_writer *(*writer)(enum format_id format);
};

/* These give NULL on failure. A module stays loaded until the process ends, and every
 * table starts with its version. */
const void *module_load_table(struct reporter *reporter, const char *name, const char *symbol);
const struct video_module *module_load_video(struct reporter *reporter);

const struct still_module *module_load_still(struct reporter *reporter, const char *name);

/* For any format that holds photos, built in or not. */
const struct still_reader *still_reader_for(struct reporter *reporter, enum format_id format);
const struct still_writer *still_writer_for(struct reporter *reporter, enum format_id format);

#endif
