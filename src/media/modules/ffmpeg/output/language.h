/* The language codes of tracks. MOV stores a number from a fixed list of languages, for which
 * FFmpeg takes just one spelling each; every other container takes any code of ISO 639-2. */
#ifndef MEDIA_FFMPEG_OUTPUT_LANGUAGE_H
#define MEDIA_FFMPEG_OUTPUT_LANGUAGE_H

#include "media/io/destination.h"
#include "media/modules/ffmpeg/ffmpeg.h"

/* Spells the stream's language as the output needs it. Returns 0 or AVERROR(ENOMEM). */
int language_respell(AVStream *stream, const struct destination *destination);

/* Whether the stream, once respelt, has a language that the output cannot hold. */
bool language_is_lost(const AVStream *stream, const struct destination *destination);

#endif
