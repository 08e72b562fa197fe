/* Makes a photo of a video, for formats that hold only one picture. */
#ifndef MEDIA_FFMPEG_PIPELINE_FIRST_FRAME_H
#define MEDIA_FFMPEG_PIPELINE_FIRST_FRAME_H

#include "media/modules/ffmpeg/input/input.h"
#include "media/still/input.h"

/* As video_module.first_frame. */
int first_frame_read(struct video_input *input, struct still_input *still);

#endif
