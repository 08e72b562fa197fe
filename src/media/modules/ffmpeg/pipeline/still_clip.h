/* A photo as the input of the pipeline: one frame, shown again and again. */
#ifndef MEDIA_FFMPEG_PIPELINE_STILL_CLIP_H
#define MEDIA_FFMPEG_PIPELINE_STILL_CLIP_H

#include "media/job.h"
#include "media/module.h"
#include "media/modules/ffmpeg/ffmpeg.h"

/* As struct video_module describes it. */
int still_clip_animate(const struct video_still *still, const struct media_job *job);

#endif
