#include "media/module.h"
#include "media/video/mask_video.h"
#include "media/video/pipeline.h"
#include "media/video/still_clip.h"

const struct video_module seamcarve_video_module = {
    .version = SC_VERSION,
    .open = video_input_open,
    .carve = pipeline_run,
    .close = video_input_close,
    .frame_at = mask_video_frame_at,
    .animate = still_clip_animate,
};
