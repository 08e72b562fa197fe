/* Decodes, carves and encodes a video side by side. */
#ifndef MEDIA_FFMPEG_PIPELINE_PIPELINE_H
#define MEDIA_FFMPEG_PIPELINE_PIPELINE_H

#include "media/job.h"
#include "media/modules/ffmpeg/input/input.h"

int pipeline_run(struct video_input *input, const struct media_job *job);

#endif
