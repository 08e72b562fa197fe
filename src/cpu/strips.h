/* Goes over a picture in strips of rows, on several threads. For height, each strip is transposed
 * into scratch memory and back, so the work sees only rows and no whole copy is ever made. */
#ifndef SC_CPU_STRIPS_H
#define SC_CPU_STRIPS_H

#include "cpu/kernels.h"

/* What CPU work on one frame needs. Zero it, then set the first two fields. */
struct sc_cpu_scratch {
    struct sc_context *context;
    struct sc_kernels kernels;
    struct sc_buffer memory;
};

struct sc_strip {
    const struct sc_kernels *kernels;
    sc_picture source, target; /* the same rows of each */
    int first_row;
    uint8_t *scratch;
};

struct sc_strip_job {
    const sc_picture *source;
    const sc_picture *target; /* or NULL */
    enum sc_axis axis;
    /* The work wants the axis down its columns instead, so it is width that is transposed. */
    bool axis_runs_down;
    size_t scratch_size;
    void (*work)(const struct sc_strip *strip, const void *argument);
    const void *argument;
};

/* Returns SC_OK or SC_ENOMEM. */
int sc_for_each_strip(struct sc_cpu_scratch *scratch, const struct sc_strip_job *job);

/* How many threads should share a stage that touches this many pixels. */
int sc_shares_for(const struct sc_context *context, int width, int height);

#endif
