#include "media/modules/ffmpeg/timeline.h"

struct timeline timeline_start(AVRational time_base, int64_t usual_duration)
{
    return (struct timeline){
        .ticks_per_second = FFMAX(time_base.den / time_base.num, 1),
        .previous.duration = FFMAX(usual_duration, 1),
    };
}

int64_t timeline_shift(int64_t stamp, int64_t origin)
{
    return stamp == AV_NOPTS_VALUE ? stamp : av_sat_sub64(stamp, origin);
}

static int64_t place_start(struct timeline *timeline, int64_t stamp)
{
    const struct interval previous = timeline->previous;
    if (!timeline->started)
        return stamp == AV_NOPTS_VALUE ? 0 : stamp;
    const int64_t expected = av_sat_add64(previous.start, previous.duration);
    if (stamp == AV_NOPTS_VALUE)
        return expected;

    const int64_t start = av_sat_add64(stamp, timeline->correction);
    if (start > previous.start)
        return start;
    /* A small step back in time is jitter, and must not delay all that follows. */
    if (av_sat_sub64(previous.start, start) < timeline->ticks_per_second / 2 + 1)
        return av_sat_add64(previous.start, 1);
    /* A large step back is a new clock, as where two recordings were joined. */
    timeline->correction = av_sat_sub64(expected, stamp);
    return expected;
}

struct interval timeline_place(struct timeline *timeline, struct interval stamped)
{
    struct interval placed = {place_start(timeline, stamped.start), stamped.duration};
    if (placed.duration <= 0)
        placed.duration = timeline->started
                              ? FFMAX(av_sat_sub64(placed.start, timeline->previous.start), 1)
                              : timeline->previous.duration;
    timeline->started = true;
    timeline->previous = placed;
    return placed;
}
