/* FFmpeg's log, which belongs to the whole process. */
#ifndef MEDIA_VIDEO_FFMPEG_LOG_H
#define MEDIA_VIDEO_FFMPEG_LOG_H

#pragma GCC visibility push(hidden)

/* Keeps FFmpeg from printing. Any thread, any number of times. */
void ffmpeg_silence(void);

#pragma GCC visibility pop

#endif
