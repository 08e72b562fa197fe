/* The stage that reads a file a second time, ahead of the carving, and makes a map of each picture.
 * It takes over the masks, since the maps stand in for them. It warns of nothing, and leaves damage
 * for the read stage to judge. */
#ifndef MEDIA_FFMPEG_PIPELINE_ANALYSE_H
#define MEDIA_FFMPEG_PIPELINE_ANALYSE_H

#include "media/modules/ffmpeg/pipeline/state.h"

/* Returns whether the file is to be read twice. If not, it may set pipeline->frames_held. */
bool analyse_stage_choose(struct pipeline *pipeline);

/* Opening makes the first map, which the carve stage needs to open. Close after that stage. */
int analyse_stage_open(struct pipeline *pipeline);
int analyse_stage_run(struct pipeline *pipeline);
void analyse_stage_close(struct pipeline *pipeline);

#endif
