/* FFmpeg's log, which belongs to the whole process. */
#ifndef MEDIA_VIDEO_FFMPEG_LOG_H
#define MEDIA_VIDEO_FFMPEG_LOG_H

#include <stdatomic.h>

#include "media/video/ffmpeg.h"

/* Keeps FFmpeg from printing. Any thread, any number of times. */
void ffmpeg_silence(void);

/* From now on, counts the errors that the demuxer logs. `count` must outlive it. */
void ffmpeg_count_errors(AVFormatContext *demuxer, atomic_int *count);

#endif
