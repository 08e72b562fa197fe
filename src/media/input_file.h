/* A photo or a video that is open for reading: the input itself, or a mask. */
#ifndef MEDIA_INPUT_FILE_H
#define MEDIA_INPUT_FILE_H

#include "media/module.h"
#include "media/still/input.h"

/* Starts zeroed, and must not be moved. */
struct input_file {
    struct source source;
    struct media_info info;
    struct still_input still;
    const struct video_module *video_module;
    struct video_input *video; /* NULL for a photo */
};

/* The reader and writer of a still format, built in or from a module. NULL on failure. */
const struct still_module *still_codec_for(struct reporter *reporter, enum format_id id);

/* Reads the header of the open `source`, as a photo or as a video. */
int input_file_read_header(struct input_file *file);

/* Call this after source_open(), whether or not that succeeded. */
void input_file_close(struct input_file *file);

#endif
