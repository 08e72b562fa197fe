/* Works out a video's rate, origin and length, and the part of it that --time asks for. */
#ifndef MEDIA_FFMPEG_INPUT_TIMING_H
#define MEDIA_FFMPEG_INPUT_TIMING_H

#include "media/modules/ffmpeg/input/input.h"

/* Sets the times of an input whose stream is chosen, and leaves it ready to read its excerpt. */
int timing_describe(struct video_input *input);

#endif
