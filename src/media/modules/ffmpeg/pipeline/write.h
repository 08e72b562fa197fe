/* The stage that gives carved items, and the sound between them, to every writer. */
#ifndef MEDIA_FFMPEG_PIPELINE_WRITE_H
#define MEDIA_FFMPEG_PIPELINE_WRITE_H

#include "media/modules/ffmpeg/pipeline/state.h"

int write_stage_open(struct pipeline *pipeline);
int write_stage_run(struct pipeline *pipeline);
void write_stage_close(struct pipeline *pipeline);

/* Whether any result wants this stream of the input. Any thread, once the stage is open. */
bool write_stage_carries(const struct pipeline *pipeline, int stream_index);

#endif
