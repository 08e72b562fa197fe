#include "media/module.h"
#include "media/video/pipeline.h"

const struct video_module seamcarve_video_module = {
    .version = SC_VERSION,
    .open = video_input_open,
    .carve = pipeline_run,
    .close = video_input_close,
};
