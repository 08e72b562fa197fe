/* Decodes, carves and encodes a video side by side. */
#ifndef MEDIA_VIDEO_PIPELINE_H
#define MEDIA_VIDEO_PIPELINE_H

#include "media/job.h"
#include "media/video/input.h"

int pipeline_run(struct video_input *input, const struct media_job *job);

#endif
