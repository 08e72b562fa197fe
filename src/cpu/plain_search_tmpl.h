/* The search's kernels as plain loops in 32 bits. They define the results of the 16-bit ones, and
 * each instruction set compiles its own copy for the costs that 16 bits cannot hold. It may bring
 * its own row, from wide_row_tmpl.h. */
#ifndef SC_CPU_PLAIN_SEARCH_TMPL_H
#define SC_CPU_PLAIN_SEARCH_TMPL_H

#include <stdlib.h>
#include <string.h>

#include "cpu/kernels.h"

/* Columns computed at a time, so that the working rows fit on the stack. */
#define TILE 256
/* Loops of a fixed length are vectorised without a tail. This one covers a trace. */
#define CHUNK 32

#ifndef HAS_WIDE_ROW
/* Advances costs by one row in `count` columns, a multiple of CHUNK. `above` is SC_IMPASSABLE one
 * further each way. If `steps` is given, it receives 1 + the step up that each cost took. */
SC_INLINE void advance_row(int32_t *restrict costs, const int32_t *restrict above,
                           int32_t *restrict steps, int count, const struct sc_band *band,
                           struct sc_rows rows, int variant, bool wide)
{
    const uint8_t *up = rows.up, *luma = rows.luma, *down = rows.down, *weights = rows.weights;
    const int step_penalty = band->step_penalty, unmarked = band->unmarked_cost;
    for (int i = 0; i < (count & -CHUNK); i++) {
        int cost = abs(luma[i + 1] - luma[i - 1]);
        int left = above[i - 1], right = above[i + 1];
        if (variant & SC_SEARCH_GRADIENT) {
            cost = (cost + abs(down[i] - up[i]) + 1) >> 1;
        } else {
            left += abs(up[i] - luma[i - 1]);
            right += abs(up[i] - luma[i + 1]);
        }
        if (variant & SC_SEARCH_WEIGHTED) {
            left += step_penalty;
            right += step_penalty;
        }
        if (variant & SC_SEARCH_MASKED) {
            int weight = weights[i];
            cost += weight == SC_WEIGHT_MARKED ? 0 : weight + unmarked;
            cost = weight == SC_WEIGHT_WALL ? SC_IMPASSABLE : cost;
        } else if (variant & SC_SEARCH_WEIGHTED) {
            cost += weights[i];
        }
        int best = sc_min(above[i], sc_min(left, right));
        if (steps)
            steps[i] = best == above[i] ? 1 : best == left ? 0 : 2;
        costs[i] = sc_min(best + cost, wide ? SC_IMPASSABLE : SC_SATURATED);
    }
}
#endif

/* Rows start on a cache line, with a cell before and after them. */
struct work {
    _Alignas(64) int32_t rows[2][16 + TILE + 16];
};

/* Returns the costs of the band's last row, from column reach.first. They are right except within
 * band->rows of an end of `reach` that is not the picture's edge. */
SC_INLINE const int32_t *advance_band(struct work *work, int32_t (*steps)[CHUNK],
                                      const struct sc_band *band, struct sc_span reach, int variant,
                                      bool wide)
{
    int count = reach.end - reach.first, padded = steps ? CHUNK : sc_div_up(count, CHUNK) * CHUNK;
    int32_t *above = work->rows[0] + 16, *costs = work->rows[1] + 16;
    SC_ASSUME(count > 0 && count <= padded && band->rows > 0);
    for (int i = 0; i < count; i++)
        above[i] = wide ? ((const int32_t *)band->costs_above)[reach.first + i]
                        : ((const uint16_t *)band->costs_above)[reach.first + i];
    for (int i = count; i <= padded; i++)
        above[i] = SC_IMPASSABLE;
    above[-1] = costs[-1] = costs[padded] = SC_IMPASSABLE;
    for (int row = 0; row < band->rows; row++) {
        const uint8_t *luma = band->luma + row * band->stride + reach.first;
        struct sc_rows rows = {
            .up = row ? luma - band->stride : band->above + reach.first,
            .luma = luma,
            .down = row + 1 < band->rows ? luma + band->stride : band->below + reach.first,
            .weights = variant & SC_SEARCH_WEIGHTED ? luma + band->weights_offset : NULL,
        };
        advance_row(costs, above, steps ? steps[row] : NULL, padded, band, rows, variant, wide);
        if (reach.end == band->width)
            costs[count] = SC_IMPASSABLE;
        int32_t *done = costs;
        costs = above;
        above = done;
    }
    return above;
}

static struct sc_span reach_of(const struct sc_band *band, int first, int end)
{
    return (struct sc_span){sc_max(first - band->rows, 0), sc_min(end + band->rows, band->width)};
}

SC_INLINE struct sc_span update(const struct sc_band *band, struct sc_span columns, int variant,
                                bool wide)
{
    int first_changed = band->width, end_changed = 0;
    const int width = band->width, bias = band->bias;
    int32_t *wide_costs = band->costs;
    uint16_t *narrow_costs = band->costs;
    struct work work;
    for (int first = columns.first, end; first < columns.end; first = end) {
        end = sc_min(first + TILE - 2 * SC_BAND_ROWS, columns.end);
        struct sc_span reach = reach_of(band, first, end);
        const int32_t *costs = advance_band(&work, NULL, band, reach, variant, wide);
        for (int x = first; x < end; x++) {
            int cost = sc_max(costs[x - reach.first] - bias, 0);
            int same = -(cost == (wide ? wide_costs[x] : narrow_costs[x]));
            if (wide)
                wide_costs[x] = cost;
            else
                narrow_costs[x] = (uint16_t)cost;
            first_changed = sc_min(first_changed, x + (same & width));
            end_changed = sc_max(end_changed, (x + 1) & ~same);
        }
    }
    return (struct sc_span){first_changed, end_changed};
}

SC_INLINE int trace(const struct sc_band *band, struct sc_piece *piece, int variant, bool wide)
{
    struct work work;
    _Alignas(64) int32_t steps[SC_BAND_ROWS][CHUNK];
    int x = piece->column;
    struct sc_span reach = reach_of(band, x, x + 1);
    advance_band(&work, steps, band, reach, variant, wide);
    piece->steps = 0;
    for (int row = band->rows - 1, shift = 0; row >= 0; row--, shift += 2) {
        int step = steps[row][x - reach.first];
        piece->steps |= (uint32_t)step << shift;
        x += step - 1;
    }
    return x;
}

#define DEFINE_SEARCH(name, variant, wide)                                                         \
    static struct sc_span update_##name##variant(const struct sc_band *band,                       \
                                                 struct sc_span columns)                           \
    {                                                                                              \
        return update(band, columns, variant, wide);                                               \
    }                                                                                              \
    static int trace_##name##variant(const struct sc_band *band, struct sc_piece *piece)           \
    {                                                                                              \
        return trace(band, piece, variant, wide);                                                  \
    }
#define DEFINE_WIDE(variant) DEFINE_SEARCH(wide, variant, true)
SC_FOR_EACH_WIDE_VARIANT(DEFINE_WIDE)

static void init_wide_search(struct sc_kernels *kernels)
{
#define REGISTER_WIDE(variant)                                                                     \
    kernels->wide_search[variant] =                                                                \
        (struct sc_search_kernels){update_wide##variant, trace_wide##variant};
    SC_FOR_EACH_WIDE_VARIANT(REGISTER_WIDE)
}

#endif
