#include <stdlib.h>
#include <string.h>

#include "core/util/common.h"
#include "tables.h"

/* Gradient and costs are kept from seam to seam, so their gaps close too. */
static void close_gaps(const struct tables *tables, int width)
{
    for (int y = 0; y < tables->height; y++) {
        int x = tables->seam[y];
        size_t after = (size_t)(width - 1 - x);
        uint8_t *gradient = tables->gradient + y * tables->stride + x;
        int32_t *costs = tables_costs(tables, y) + x;
        tables_remove_pixel(tables, y, width);
        memmove(gradient, gradient + 1, after);
        memmove(costs, costs + 1, after * sizeof *costs);
        tables_end_costs(tables, y, width - 1);
    }
}

static void update_gradient(const struct tables *tables, int width)
{
    for (int y = 0; y < tables->height; y++) {
        int x = tables->seam[y];
        tables_fill_gradient(tables, y, sc_max(x - 1, 0), sc_min(x + 1, width));
    }
}

/* A cost can change beside the seam, or below one that really did. */
static void update_costs(const struct tables *tables, int32_t *fresh, int width)
{
    int first = 0, end = 0;
    for (int y = 0; y < tables->height; y++) {
        int x = tables->seam[y];
        bool spreads = first < end;
        first = sc_max(spreads ? sc_min(first - 1, x - 2) : x - 2, 0);
        end = sc_min(spreads ? sc_max(end + 1, x + 2) : x + 2, width);
        tables_fill_costs(tables, fresh, y, first, end);
        int32_t *costs = tables_costs(tables, y);
        while (first < end && fresh[first] == costs[first])
            first++;
        while (first < end && fresh[end - 1] == costs[end - 1])
            end--;
        memcpy(costs + first, fresh + first, (size_t)(end - first) * sizeof *costs);
    }
}

int carve_incrementally(const struct task *task, const struct loops *loops, struct split *split)
{
    struct tables tables;
    int32_t *fresh = calloc((size_t)task->width, sizeof *fresh);
    if (!fresh || tables_open(&tables, task, loops)) {
        free(fresh);
        return SC_ENOMEM;
    }
    int64_t mark = sc_clock_ns();
    for (int y = 0; y < task->height; y++)
        tables_fill_gradient(&tables, y, 0, task->width);
    charge(&split->gradient, &mark);
    for (int y = 0; y < task->height; y++)
        tables_fill_costs(&tables, tables_costs(&tables, y), y, 0, task->width);
    charge(&split->table, &mark);

    for (int width = task->width; width > task->width - task->seams; width--) {
        tables_trace(&tables, width);
        close_gaps(&tables, width);
        charge(&split->resize, &mark);
        update_gradient(&tables, width - 1);
        charge(&split->gradient, &mark);
        update_costs(&tables, fresh, width - 1);
        charge(&split->table, &mark);
    }
    tables_close(&tables, task);
    free(fresh);
    return SC_OK;
}
