/* The video module's table. That of its still formats is in still/write.c. */
#include "media/module.h"
#include "media/modules/ffmpeg/input/mask_video.h"
#include "media/modules/ffmpeg/input/open.h"
#include "media/modules/ffmpeg/input/prescan.h"
#include "media/modules/ffmpeg/pipeline/pipeline.h"

static int open_video(struct video_input **out, struct source *source, struct media_info *info)
{
    if (video_input_open(out, source) ||
        (source->rules.crop == MEDIA_CROP_BARS && prescan_bars(*out)))
        return -1;
    *info = video_input_info(*out);
    return 0;
}

MODULE_EXPORT const struct video_module seamcarve_video_module = {
    .version = SC_VERSION,
    .open = open_video,
    .carve = pipeline_run,
    .close = video_input_close,
    .frame_at = mask_video_frame_at,
    .animate = still_clip_animate,
    .first_frame = first_frame_read,
};
