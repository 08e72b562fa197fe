/* What the textbook keeps: the picture, its gradient, a cost for each pixel and the last seam. */
#ifndef BENCH_LADDER_TABLES_H
#define BENCH_LADDER_TABLES_H

#include "core/util/buffer.h"
#include "loops.h"
#include "rung.h"

/* Rows have a spare cell at each end, so that no loop needs a branch: pixels repeat their edge, and
 * costs have one that never wins. Row -1 of the costs is zero. */
struct tables {
    const struct loops *loops;
    int height;
    ptrdiff_t stride; /* in cells */
    uint8_t *pixels, *gradient;
    int32_t *costs;
    int *seam;
    struct sc_buffer memory;
};

/* Returns SC_OK or SC_ENOMEM. */
int tables_open(struct tables *tables, const struct task *task, const struct loops *loops);
/* Writes task->result, and frees the tables. */
void tables_close(struct tables *tables, const struct task *task);

static inline int32_t *tables_costs(const struct tables *tables, int y)
{
    return tables->costs + y * tables->stride;
}

/* These fill columns first <= x < end of row y; the costs go to the same columns of `costs`. */
void tables_fill_gradient(const struct tables *tables, int y, int first, int end);
void tables_fill_costs(const struct tables *tables, int32_t *costs, int y, int first, int end);

void tables_trace(const struct tables *tables, int width);

/* Takes the seam's pixel from a row of `width`. */
void tables_remove_pixel(const struct tables *tables, int y, int width);
/* Ends a row of costs at `width`. */
void tables_end_costs(const struct tables *tables, int y, int width);

/* Adds the time since *mark to *stage, and moves the mark to now. */
void charge(int64_t *stage, int64_t *mark);

#endif
