/* Decodes, carves and encodes a video side by side. */
#ifndef MEDIA_VIDEO_PIPELINE_H
#define MEDIA_VIDEO_PIPELINE_H

#include "media/job.h"
#include "media/video/input.h"

#pragma GCC visibility push(hidden)

int pipeline_run(struct video_input *input, const struct media_job *job);

#pragma GCC visibility pop

#endif
