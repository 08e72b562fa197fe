/* Finds each picture's map in the file that --use-map names. Maps are taken in order if they have
 * the video's rate, or if there is one for each frame (they may come from a video with another
 * clock). Otherwise, and with --fps, they are matched by time. */
#ifndef MEDIA_FFMPEG_PIPELINE_SAVED_MAPS_H
#define MEDIA_FFMPEG_PIPELINE_SAVED_MAPS_H

#include "media/modules/ffmpeg/pipeline/state.h"

/* Call before pushing each picture. */
int saved_maps_follow(struct pipeline *pipeline, const struct timed_frame *source);
/* Call after the last picture: it warns if the maps may have been out of step. */
int saved_maps_conclude(struct pipeline *pipeline);
/* Gives the next map to be foreseen, or leaves `map` empty where no more pictures are expected. */
int saved_maps_read(struct pipeline *pipeline, struct blob *map);

#endif
