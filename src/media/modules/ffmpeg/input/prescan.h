/* What has to be learnt from a video before it is carved, by reading ahead. */
#ifndef MEDIA_FFMPEG_INPUT_PRESCAN_H
#define MEDIA_FFMPEG_INPUT_PRESCAN_H

#include "media/modules/ffmpeg/input/input.h"

/* Makes input->duration_us that of the picture itself, where the input can be read twice. Headers
 * may have none, or that of a longer sound. */
int prescan_duration(struct video_input *input);

/* Narrows the source's crop to what lies between the bars. No frame is lost to it, even of a pipe.
 */
int prescan_bars(struct video_input *input);

#endif
