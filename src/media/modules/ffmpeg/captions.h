/* Closed captions (ATSC A/53), which travel inside the picture stream, a few bytes to a frame. */
#ifndef MEDIA_FFMPEG_CAPTIONS_H
#define MEDIA_FFMPEG_CAPTIONS_H

#include "media/modules/ffmpeg/ffmpeg.h"

enum { CAPTION_UNIT = 3 }; /* a byte of flags, and two of data */

bool caption_is_padding(const uint8_t unit[CAPTION_UNIT]);

/* Removes them from the frame, and gives them to the caller. NULL if it has none. */
AVBufferRef *captions_take(AVFrame *frame);

/* Puts `captions`, which may be NULL, after those that the frame has. They remain the caller's.
 * Returns 0 or AVERROR(ENOMEM). */
int captions_append(AVFrame *frame, const AVBufferRef *captions);

/* Whether the frame has any besides the padding that broadcasts always carry. */
bool captions_are_present(const AVFrame *frame);

#endif
