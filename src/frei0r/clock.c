#include "frei0r/clock.h"

/* From 4 to 250 frames a second, the two units cannot be confused. */
#define LONGEST_SECONDS 0.25
#define SHORTEST_MILLISECONDS 4
/* A host may drop a few frames, and a frame rate may vary. */
#define MOST_CHANGE 4

/* FFmpeg 5 loses the time of a frame that it has to copy, and gives its mark for "none" instead. */
#define NO_TIME (-1e12)
#define USUAL_STEP_US 40000

static bool are_alike(double a, double b)
{
    return a < MOST_CHANGE * b && b < MOST_CHANGE * a;
}

static bool is_frame_interval(double step)
{
    return (step > 0 && step <= LONGEST_SECONDS) ||
           (step >= SHORTEST_MILLISECONDS && step <= 1000 * LONGEST_SECONDS);
}

bool host_clock_counts_milliseconds(const struct host_clock *clock)
{
    return clock->usual_step > LONGEST_SECONDS || clock->time < NO_TIME;
}

int64_t host_clock_tick(struct host_clock *clock, double time)
{
    const double step = clock->has_ticked ? time - clock->time : 0;
    /* The first step may have been a seek, so two that agree overrule it. */
    const bool follows = are_alike(step, clock->usual_step);
    if (!follows && is_frame_interval(step) && (!clock->usual_step || are_alike(step, clock->step)))
        clock->usual_step = step;
    clock->has_ticked = true;
    clock->time = time;
    clock->step = step;
    if (time < NO_TIME)
        return USUAL_STEP_US;
    if (!are_alike(step, clock->usual_step))
        return 0;
    return (int64_t)(step * (host_clock_counts_milliseconds(clock) ? 1e3 : 1e6) + 0.5);
}
