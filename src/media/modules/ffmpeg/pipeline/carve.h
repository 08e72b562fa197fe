/* The stage that passes items through the library's stream. A second stream carves an interlaced
 * frame's second field by the map of the first: on its own it would move differently, and comb. */
#ifndef MEDIA_FFMPEG_PIPELINE_CARVE_H
#define MEDIA_FFMPEG_PIPELINE_CARVE_H

#include "media/modules/ffmpeg/pipeline/state.h"

int carve_stage_open(struct pipeline *pipeline);
int carve_stage_run(struct pipeline *pipeline);
/* Also destroys the queues of both streams. */
void carve_stage_close(struct pipeline *pipeline);

#endif
