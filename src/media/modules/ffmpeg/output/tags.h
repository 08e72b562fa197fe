/* Carries tags and chapters over to the output. Functions return 0 or AVERROR(ENOMEM). */
#ifndef MEDIA_FFMPEG_OUTPUT_TAGS_H
#define MEDIA_FFMPEG_OUTPUT_TAGS_H

#include "media/io/destination.h"
#include "media/modules/ffmpeg/input/input.h"

/* The tags that reach even a photo or an animation. */
#define CREDIT_TAGS "copyright,artist,author"

/* Leaves out what describes the old packets if they are `altered`. Even with `strip`, keeps what a
 * player needs to choose a track or to use an attachment. */
int tags_copy_for_stream(AVStream *target, const AVStream *source, bool altered, bool strip);

/* Once the output has its streams: adds the file's tags and chapters, and then drops a timecode
 * that no longer holds and, if asked to, private tags, which it counts. */
int tags_complete(AVFormatContext *output, const struct destination *destination,
                  const struct video_input *input, unsigned *private_count);

/* Phones use their own tag names. MP4 stores those in a table that cannot hold a cover too. */
bool tags_need_own_names(const AVFormatContext *output);

/* Returns the timecode tag of the file or of any stream, or NULL. */
const char *tags_timecode(const AVFormatContext *file);

/* The first of the file's or a picture track's tags with one of these names, in any maker's
 * spelling, that is not private; NULL if there is none. */
const char *tags_find(const AVFormatContext *file, const char *names);

/* How many of the file's tags were to be kept, and are not named in the list `kept`. */
unsigned tags_count_lost(const AVFormatContext *source, const char *kept,
                         const struct media_output *output);

#endif
