/* How the program that loaded the filter departs from the frei0r specification. */
#ifndef FREI0R_HOST_H
#define FREI0R_HOST_H

#include <stdbool.h>
#include <stdint.h>

struct host {
    bool is_ffmpeg;    /* false too for one that is linked statically, which cannot be asked */
    bool may_pad_rows; /* and in a way that is not known */
    int row_pixels;    /* from the start of one row to that of the next */
    bool has_ticked;
    double time, step, usual_step; /* in the host's unit */
};

/* `caller` is an address in the code that called the filter. */
struct host host_at(const void *caller, int width);

/* The specification says seconds, and FFmpeg gives milliseconds. */
bool host_counts_milliseconds(const struct host *host);

/* Returns the microseconds since the frame before, or 0 if this one does not follow it. */
int64_t host_tick(struct host *host, double time);

#endif
