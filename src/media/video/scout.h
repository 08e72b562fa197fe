/* A second, silent reading of a video file, which learns about it ahead of the real one. */
#ifndef MEDIA_VIDEO_SCOUT_H
#define MEDIA_VIDEO_SCOUT_H

#include "media/video/input.h"

/* Must not be moved. */
struct scout {
    struct report_channel channel;
    struct reporter reporter;
    struct source source;
    struct video_input *input;
};

enum scout_range { SCOUT_EXCERPT, SCOUT_WHOLE };

/* For an input that is not a pipe. It does not crop, and it leaves damage to the real reading.
 * scout_close() is due after a failure too. */
int scout_open(struct scout *scout, const struct video_input *input, enum scout_range range);

/* Passes any failure of the scout on to `input`, and returns -1 for one. */
int scout_close(struct scout *scout, const struct video_input *input);

/* Makes input->duration_us that of the picture itself, where the input can be read twice. Headers
 * may have none, or that of a longer sound. */
int scout_measure_duration(struct video_input *input);

#endif
