/* Counts what an output leaves out of its input, for one warning that names it all. */
#ifndef MEDIA_FFMPEG_OUTPUT_LOSSES_H
#define MEDIA_FFMPEG_OUTPUT_LOSSES_H

#include "media/modules/ffmpeg/output/muxer.h"

static inline bool drops_private(const struct destination *destination)
{
    return destination->output->strip_private || destination->output->strip;
}

/* Whether a stream is an attachment other than a font. */
bool attachment_may_be_private(const AVStream *stream);

/* `muxer` has been planned, or is NULL for an animation, whose writer warns of sound and
 * subtitles. Fails where frames would be lost from a file that is replaced. */
int video_losses_warn(const struct destination *destination, const struct video_input *input,
                      const struct muxer *muxer);

#endif
