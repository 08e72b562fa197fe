/* Moves about in a video file. Times are as in struct excerpt. */
#ifndef MEDIA_FFMPEG_INPUT_SEEK_H
#define MEDIA_FFMPEG_INPUT_SEEK_H

#include "media/modules/ffmpeg/input/input.h"

/* For an input that has not been read: skips as much as is sure to lie before its excerpt, which
 * may be nothing. Its duration_us is still that of the whole. The container may be replaced. */
int seek_before_excerpt(struct video_input *input);

#endif
