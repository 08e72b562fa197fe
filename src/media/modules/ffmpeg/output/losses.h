/* Counts what an output leaves out of its input, for one warning that names it all. */
#ifndef MEDIA_FFMPEG_OUTPUT_LOSSES_H
#define MEDIA_FFMPEG_OUTPUT_LOSSES_H

#include "media/io/destination.h"
#include "media/modules/ffmpeg/input/input.h"

enum loss {
    LOST_VIDEO,
    LOST_SOUND,
    LOST_SUBTITLES,
    LOST_COVER,
    LOST_ATTACHMENT,
    LOST_DATA,
    LOST_CHAPTER,
    LOST_TAG,
    /* These are not counted. */
    LOST_TIMECODE,
    LOST_DOLBY_VISION,
    LOST_PROJECTION,
    LOST_STEREO,
    LOSS_COUNT,
};

struct video_losses {
    unsigned of[LOSS_COUNT];
};

/* Whether a data stream only repeats what is known otherwise, so that nothing is lost with it. */
bool video_losses_stream_is_derived(const struct video_input *input, const AVStream *stream);

/* Adds what no output keeps, and warns if there is anything. */
void video_losses_warn(struct video_losses losses, const struct destination *destination,
                       const struct video_input *input);

/* For an animation, which has only frames. Its writer warns of sound and subtitles. */
void video_losses_warn_for_animation(const struct destination *destination,
                                     const struct video_input *input);

#endif
