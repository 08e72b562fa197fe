/* The search's kernels as plain loops in 32 bits. They define the results of the 16-bit ones, and
 * each instruction set compiles its own copy for the costs that 16 bits cannot hold. It may bring
 * its own row, from wide_row_tmpl.h. */
#ifndef SC_CPU_PLAIN_SEARCH_TMPL_H
#define SC_CPU_PLAIN_SEARCH_TMPL_H

#include "cpu/kernels.h"

/* Columns computed at a time, so that the working rows fit on the stack. */
#define TILE 256
/* Loops of a fixed length are vectorised without a tail. This one covers a trace. */
#define CHUNK 32

#ifndef HAS_WIDE_ROW
/* What a pixel costs, and a step from it to the upper left and right. */
struct prices {
    int own, left, right;
};

SC_INLINE struct prices prices_at(const struct sc_band *band, struct sc_rows rows, int i,
                                  int variant)
{
    const uint8_t *up = rows.up, *luma = rows.luma;
    struct prices prices = {abs(luma[i + 1] - luma[i - 1]), 0, 0};
    if (variant & SC_SEARCH_GRADIENT) {
        prices.own = (prices.own + abs(rows.down[i] - up[i]) + 1) >> 1;
    } else {
        prices.left = abs(up[i] - luma[i - 1]);
        prices.right = abs(up[i] - luma[i + 1]);
    }
    if (variant & SC_SEARCH_WEIGHTED) {
        prices.left += band->step_penalty;
        prices.right += band->step_penalty;
    }
    if (variant & SC_SEARCH_MASKED) {
        int weight = rows.weights[i];
        prices.own += weight == SC_WEIGHT_MARKED ? 0 : weight + band->unmarked_cost;
        prices.own = weight == SC_WEIGHT_WALL ? SC_IMPASSABLE : prices.own;
    } else if (variant & SC_SEARCH_WEIGHTED) {
        prices.own += rows.weights[i];
    }
    return prices;
}

/* Advances costs down by one row in `count` columns, a multiple of CHUNK. `above` is SC_IMPASSABLE
 * one further each way. If `steps` is given, it receives 1 + the step up that each cost took. */
SC_INLINE void advance_row(int32_t *restrict costs, const int32_t *restrict above,
                           int32_t *restrict steps, int count, const struct sc_band *band,
                           struct sc_rows rows, int variant, bool wide)
{
    for (int i = 0; i < (count & -CHUNK); i++) {
        struct prices prices = prices_at(band, rows, i, variant);
        int left = above[i - 1] + prices.left;
        int best = sc_min(above[i], sc_min(left, above[i + 1] + prices.right));
        if (steps)
            steps[i] = best == above[i] ? 1 : best == left ? 0 : 2;
        costs[i] = sc_min(best + prices.own, wide ? SC_IMPASSABLE : SC_SATURATED);
    }
}

/* The same upward, from the costs below the row to those below the one above it. */
SC_INLINE void climb_row(int32_t *restrict costs, const int32_t *restrict below, int count,
                         const struct sc_band *band, struct sc_rows rows, int variant, bool wide)
{
    int32_t to_left[TILE + 1], to_right[TILE + 1];
    const int most = wide ? SC_IMPASSABLE : SC_SATURATED;
    to_right[0] = to_left[count & -CHUNK] = most;
    for (int i = 0; i < (count & -CHUNK); i++) {
        struct prices prices = prices_at(band, rows, i, variant);
        costs[i] = sc_min(below[i] + prices.own, most);
        to_left[i] = costs[i] + prices.left;
        to_right[i + 1] = costs[i] + prices.right;
    }
    for (int i = 0; i < (count & -CHUNK); i++)
        costs[i] = sc_min(costs[i], sc_min(to_left[i + 1], to_right[i]));
}
#endif

/* Rows start on a cache line, with a cell before and after them. */
struct work {
    _Alignas(64) int32_t rows[2][16 + TILE + 16];
};

/* Returns the costs that the band leads to, from column reach.first. They are right except within
 * band->rows of an end of `reach` that is not the picture's edge. */
SC_INLINE const int32_t *advance_band(struct work *work, int32_t (*steps)[CHUNK],
                                      const struct sc_band *band, struct sc_span reach, int variant,
                                      bool wide, enum sc_direction direction)
{
    int count = reach.end - reach.first, padded = steps ? CHUNK : sc_div_up(count, CHUNK) * CHUNK;
    int32_t *above = work->rows[0] + 16, *costs = work->rows[1] + 16;
    SC_ASSUME(count > 0 && count <= padded && band->rows > 0);
    for (int i = 0; i < count; i++)
        above[i] = wide ? ((const int32_t *)band->start_costs)[reach.first + i]
                        : ((const uint16_t *)band->start_costs)[reach.first + i];
    for (int i = count; i <= padded; i++)
        above[i] = SC_IMPASSABLE;
    above[-1] = costs[-1] = costs[padded] = SC_IMPASSABLE;
    for (int i = 0; i < band->rows; i++) {
        int row = direction == SC_DOWN ? i : band->rows - 1 - i;
        const uint8_t *luma = band->luma + row * band->stride + reach.first;
        struct sc_rows rows = {
            .up = row ? luma - band->stride : band->above + reach.first,
            .luma = luma,
            .down = row + 1 < band->rows ? luma + band->stride : band->below + reach.first,
            .weights = variant & SC_SEARCH_WEIGHTED ? luma + band->weights_offset : NULL,
        };
        if (direction == SC_DOWN)
            advance_row(costs, above, steps ? steps[row] : NULL, padded, band, rows, variant, wide);
        else
            climb_row(costs, above, padded, band, rows, variant, wide);
        if (reach.end == band->width)
            costs[count] = SC_IMPASSABLE;
        int32_t *done = costs;
        costs = above;
        above = done;
    }
    return above;
}

SC_INLINE struct sc_span update(const struct sc_band *band, struct sc_span columns, int variant,
                                bool wide, enum sc_direction direction)
{
    int first_changed = band->width, end_changed = 0;
    const int width = band->width, bias = band->bias;
    int32_t *wide_costs = band->costs;
    uint16_t *narrow_costs = band->costs;
    struct work work;
    for (int first = columns.first, end; first < columns.end; first = end) {
        end = sc_min(first + TILE - 2 * SC_BAND_ROWS, columns.end);
        struct sc_span reach = sc_reach_of(band, (struct sc_span){first, end});
        const int32_t *costs = advance_band(&work, NULL, band, reach, variant, wide, direction);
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
    struct sc_span reach = sc_reach_of(band, (struct sc_span){x, x + 1});
    advance_band(&work, steps, band, reach, variant, wide, SC_DOWN);
    piece->steps = 0;
    for (int row = band->rows - 1, shift = 0; row >= 0; row--, shift += 2) {
        int step = steps[row][x - reach.first];
        piece->steps |= (uint32_t)step << shift;
        x += step - 1;
    }
    return x;
}

SC_INLINE int sum_at(const void *down, const void *up, int x, bool wide)
{
    return wide ? sc_min(((const int32_t *)down)[x] + ((const int32_t *)up)[x], SC_IMPASSABLE)
                : sc_min(((const uint16_t *)down)[x] + ((const uint16_t *)up)[x], SC_SATURATED);
}

SC_INLINE struct sc_minimum meet(const void *down, const void *up, struct sc_span columns,
                                 bool wide)
{
    int least = INT32_MAX;
    for (int x = columns.first; x < columns.end; x++)
        least = sc_min(least, sum_at(down, up, x, wide));
    while (sum_at(down, up, columns.first, wide) != least)
        columns.first++;
    while (sum_at(down, up, columns.end - 1, wide) != least)
        columns.end--;
    return (struct sc_minimum){least, columns};
}

static struct sc_minimum meet_wide(const void *down, const void *up, struct sc_span columns)
{
    return meet(down, up, columns, true);
}

#define SEARCH_KERNELS(name, variant)                                                              \
    {                                                                                              \
        {down_##name##variant, up_##name##variant}, NULL, trace_##name##variant, meet_##name       \
    }
#define DEFINE_SEARCH(name, variant, wide)                                                         \
    static struct sc_span down_##name##variant(const struct sc_band *band, struct sc_span columns) \
    {                                                                                              \
        return update(band, columns, variant, wide, SC_DOWN);                                      \
    }                                                                                              \
    static struct sc_span up_##name##variant(const struct sc_band *band, struct sc_span columns)   \
    {                                                                                              \
        return update(band, columns, variant, wide, SC_UP);                                        \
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
    kernels->wide_search[variant] = (struct sc_search_kernels)SEARCH_KERNELS(wide, variant);
    SC_FOR_EACH_WIDE_VARIANT(REGISTER_WIDE)
}

#endif
