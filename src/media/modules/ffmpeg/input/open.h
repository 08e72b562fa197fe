/* Opens a video, and reads what its header says of the picture. */
#ifndef MEDIA_FFMPEG_INPUT_OPEN_H
#define MEDIA_FFMPEG_INPUT_OPEN_H

#include "media/modules/ffmpeg/input/input.h"

/* As open() in struct video_module, except that it does not look for black bars. */
int video_input_open(struct video_input **out, struct source *source);
void video_input_close(struct video_input *input);

struct media_info video_input_info(const struct video_input *input);

/* For an input that comes from no file: the caller makes its container between these two. */
int video_input_alloc(struct video_input **out, struct source *source);
int video_input_describe(struct video_input *input);

#endif
