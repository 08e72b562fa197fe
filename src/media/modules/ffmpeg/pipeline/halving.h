/* Where frames are too large to hold and every result is far smaller, they are halved as they are
 * read. That goes by the job alone, never by the machine, since it changes the pixels a little. */
#ifndef MEDIA_FFMPEG_PIPELINE_HALVING_H
#define MEDIA_FFMPEG_PIPELINE_HALVING_H

#include "media/modules/ffmpeg/pipeline/state.h"

/* Decides whether to halve, and sets pipeline->layout. Call it once the read stage is open. */
void halving_choose(struct pipeline *pipeline);
/* Replaces a prepared frame with its half, if that was chosen. */
int halving_apply(const struct pipeline *pipeline, struct frame_pool *pool, AVFrame **frame);

#endif
