/* Chooses the frames in which --crop auto looks for black bars. */
#ifndef MEDIA_VIDEO_BAR_SURVEY_H
#define MEDIA_VIDEO_BAR_SURVEY_H

#include "media/video/input.h"

/* Narrows the source's crop to what lies between the bars. No frame is lost to it, even of a pipe.
 */
int bar_survey_crop(struct video_input *input);

#endif
