/* Makes the timestamps of one stream complete and increasing. Valid ones pass unchanged. */
#ifndef MEDIA_FFMPEG_TIMELINE_H
#define MEDIA_FFMPEG_TIMELINE_H

#include "media/modules/ffmpeg/ffmpeg.h"

/* In ticks of the stream's time base. */
struct interval {
    int64_t start, duration;
};

/* Over an hour at 30 frames a second. A longer gap is a broken clock, and would fill the disk. */
enum { MAX_FRAME_REPEATS = 1 << 17 };

struct timeline {
    int64_t ticks_per_second;
    int64_t correction; /* added to stamps since the clock last jumped back */
    bool started;
    struct interval previous;
};

/* `usual_duration` stands in until the stream has shown one of its own. */
struct timeline timeline_start(AVRational time_base, int64_t usual_duration);

/* The start may be AV_NOPTS_VALUE and the duration 0. The result has a duration of at least 1. */
struct interval timeline_place(struct timeline *timeline, struct interval stamped);

/* Moves a stamp, which may be AV_NOPTS_VALUE, so that the origin is at zero. */
int64_t timeline_shift(int64_t stamp, int64_t origin);

#endif
