/* Tells a host's next frame from a seek. Hosts differ in their unit of time: the specification
 * says seconds, and FFmpeg gives milliseconds. */
#ifndef FREI0R_CLOCK_H
#define FREI0R_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

/* Starts zeroed, but for `is_known_to_count_milliseconds`. */
struct host_clock {
    bool is_known_to_count_milliseconds, has_ticked;
    double time, step, usual_step; /* in the host's unit */
};

/* Returns the microseconds since the frame before, or 0 if this one does not follow it. */
int64_t host_clock_tick(struct host_clock *clock, double time);

bool host_clock_counts_milliseconds(const struct host_clock *clock);

#endif
