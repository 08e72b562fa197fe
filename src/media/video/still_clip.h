/* A photo as the input of the pipeline: one frame, shown again and again. */
#ifndef MEDIA_VIDEO_STILL_CLIP_H
#define MEDIA_VIDEO_STILL_CLIP_H

#include "media/module.h"
#include "media/video/ffmpeg.h"

/* As struct video_module describes it. */
int still_clip_animate(const struct video_still *still, const struct media_job *job);

/* In place of av_read_frame(), returning as packet_feed_read() does. */
int still_clip_read(struct video_input *input, AVPacket *packet);

#endif
