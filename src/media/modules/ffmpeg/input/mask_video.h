/* A video that is read by time for its pixels alone, as a mask is. */
#ifndef MEDIA_FFMPEG_INPUT_MASK_VIDEO_H
#define MEDIA_FFMPEG_INPUT_MASK_VIDEO_H

#include "media/module.h"

struct mask_video;

/* As struct video_module describes it. Its state is input->mask. */
int mask_video_frame_at(struct video_input *input, int64_t time_us, struct video_frame *frame);

/* Accepts NULL. */
void mask_video_close(struct mask_video *mask);

#endif
