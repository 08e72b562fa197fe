/* The rungs of the ladder: ways to narrow one grey picture by the gradient seams of
 * docs/classic.md. Each returns SC_OK or a failure. */
#ifndef BENCH_LADDER_RUNG_H
#define BENCH_LADDER_RUNG_H

#include <stdint.h>

#include "seamcarve.h"

struct task {
    const uint8_t *pixels; /* rows have no padding, here and in `result` */
    int width, height, seams;
    int threads; /* at most the width of the result */
    uint8_t *result;
};

/* Nanoseconds in each stage. Resizing includes following the seam up the table. */
struct split {
    int64_t gradient, table, resize;
};

struct loops;

/* Computes the whole gradient and table for each seam, with task->threads sharing each row. */
int carve_recomputing(const struct task *task, const struct loops *loops, struct split *split);

/* Computes only what each removal changed, on one thread. */
int carve_incrementally(const struct task *task, const struct loops *loops, struct split *split);

/* The library. Its search has no separate gradient, and traces and closes gaps as it goes, so all
 * of that counts as `table`; `resize` is its one pass over the real pixels. */
int carve_with_engine(const struct task *task, enum sc_backend_id backend, struct split *split);

#endif
