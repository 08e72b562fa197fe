/* The stage that turns the input into items that are ready to be carved. */
#ifndef MEDIA_FFMPEG_PIPELINE_READ_H
#define MEDIA_FFMPEG_PIPELINE_READ_H

#include "media/modules/ffmpeg/pipeline/state.h"

int read_stage_open(struct pipeline *pipeline);
int read_stage_run(struct pipeline *pipeline);

#endif
