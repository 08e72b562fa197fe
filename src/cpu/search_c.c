/* The search's kernels in plain C. */
#include <stdlib.h>
#include <string.h>

#include "cpu/kernels.h"

/* Columns computed at a time, so that the working rows fit on the stack. */
#define TILE 256
#define TRACE_COLUMNS (2 * SC_BAND_ROWS + 1)
#define OUTSIDE (INT32_MAX / 2)

/* Advances costs by one row in `count` columns from `x`. `above` is readable at -1 and `count`.
 * If `steps` is given, it receives 1 + the step up that each cost took. */
SC_INLINE void advance_row(int32_t *restrict costs, const int32_t *restrict above,
                           uint8_t *restrict steps, const struct sc_band *band, int row, int x,
                           int count, int variant, bool wide)
{
    const uint8_t *luma = band->luma + row * band->stride + x;
    const uint8_t *up = row ? luma - band->stride : band->above + x;
    const uint8_t *down = row + 1 < band->rows ? luma + band->stride : band->below + x;
    for (int i = 0; i < count; i++) {
        int cost = abs(luma[i + 1] - luma[i - 1]);
        int left = above[i - 1], right = above[i + 1];
        if (variant & SC_SEARCH_GRADIENT) {
            cost = (cost + abs(down[i] - up[i]) + 1) >> 1;
        } else {
            left += abs(up[i] - luma[i - 1]);
            right += abs(up[i] - luma[i + 1]);
        }
        if (variant & SC_SEARCH_WEIGHTED) {
            cost += luma[i + band->weights_offset];
            left += band->step_penalty;
            right += band->step_penalty;
        }
        int best = sc_min(above[i], sc_min(left, right));
        if (steps)
            steps[i] = best == above[i] ? 1 : best == left ? 0 : 2;
        costs[i] = wide ? best + cost : sc_min(best + cost, SC_SATURATED);
    }
}

/* Returns the costs of the band's last row, from column reach.first. They are right except within
 * band->rows of an end of `reach` that is not the picture's edge. */
SC_INLINE const int32_t *advance_band(int32_t (*work)[TILE + 2], uint8_t (*steps)[TRACE_COLUMNS],
                                      const struct sc_band *band, struct sc_span reach, int variant,
                                      bool wide)
{
    int count = reach.end - reach.first;
    SC_ASSUME(count > 0 && band->rows > 0);
    work[0][0] = work[1][0] = work[0][count + 1] = work[1][count + 1] = OUTSIDE;
    for (int i = 0; i < count; i++)
        work[0][i + 1] = wide ? ((const int32_t *)band->costs_above)[reach.first + i]
                              : ((const uint16_t *)band->costs_above)[reach.first + i];
    for (int row = 0; row < band->rows; row++)
        advance_row(work[~row & 1] + 1, work[row & 1] + 1, steps ? steps[row] : NULL, band, row,
                    reach.first, count, variant, wide);
    return work[band->rows & 1] + 1;
}

static struct sc_span reach_of(const struct sc_band *band, int first, int end)
{
    return (struct sc_span){sc_max(first - band->rows, 0), sc_min(end + band->rows, band->width)};
}

SC_INLINE struct sc_span update(const struct sc_band *band, struct sc_span columns, int variant,
                                bool wide)
{
    struct sc_span changed = {band->width, 0};
    int32_t work[2][TILE + 2];
    for (int first = columns.first, end; first < columns.end; first = end) {
        end = sc_min(first + TILE - 2 * SC_BAND_ROWS, columns.end);
        struct sc_span reach = reach_of(band, first, end);
        const int32_t *costs = advance_band(work, NULL, band, reach, variant, wide);
        for (int x = first; x < end; x++) {
            int cost = sc_max(costs[x - reach.first] - band->bias, 0);
            if (cost == (wide ? ((int32_t *)band->costs)[x] : ((uint16_t *)band->costs)[x]))
                continue;
            if (wide)
                ((int32_t *)band->costs)[x] = cost;
            else
                ((uint16_t *)band->costs)[x] = (uint16_t)cost;
            changed = (struct sc_span){sc_min(changed.first, x), x + 1};
        }
    }
    return changed;
}

SC_INLINE int trace(const struct sc_band *band, struct sc_piece *piece, int variant, bool wide)
{
    int32_t work[2][TILE + 2];
    uint8_t steps[SC_BAND_ROWS][TRACE_COLUMNS] = {0};
    int x = piece->column;
    struct sc_span reach = reach_of(band, x, x + 1);
    advance_band(work, steps, band, reach, variant, wide);
    piece->steps = 0;
    for (int row = band->rows - 1, shift = 0; row >= 0; row--, shift += 2) {
        int step = steps[row][x - reach.first];
        piece->steps |= (uint32_t)step << shift;
        x += step - 1;
    }
    return x;
}

#define DEFINE_SIZE(name, variant, wide)                                                           \
    static struct sc_span update_##name##variant(const struct sc_band *band,                       \
                                                 struct sc_span columns)                           \
    {                                                                                              \
        return update(band, columns, variant, wide);                                               \
    }                                                                                              \
    static int trace_##name##variant(const struct sc_band *band, struct sc_piece *piece)           \
    {                                                                                              \
        return trace(band, piece, variant, wide);                                                  \
    }
#define DEFINE(variant) DEFINE_SIZE(narrow, variant, false) DEFINE_SIZE(wide, variant, true)
SC_FOR_EACH_SEARCH_VARIANT(DEFINE)

#define NARROW(variant) {update_narrow##variant, trace_narrow##variant},
#define WIDE(variant) {update_wide##variant, trace_wide##variant},
const struct sc_search_kernels sc_search_kernels_c[] = {SC_FOR_EACH_SEARCH_VARIANT(NARROW)};
const struct sc_search_kernels sc_search_kernels_wide[] = {SC_FOR_EACH_SEARCH_VARIANT(WIDE)};

static int cheapest_c(const uint16_t *costs, int width)
{
    int best = 0;
    for (int x = 1; x < width; x++)
        if (costs[x] < costs[best])
            best = x;
    return best;
}

static void close_gap_c(uint8_t *first_row, ptrdiff_t stride, int rows, int width, int cell_size,
                        struct sc_piece piece, bool from_left)
{
    for (int row = rows - 1; row >= 0; row--, sc_piece_climb(&piece)) {
        uint8_t *start = first_row + row * stride;
        uint8_t *gap = start + (ptrdiff_t)piece.column * cell_size;
        if (from_left)
            memmove(start, start - cell_size, (size_t)(piece.column + 1) * cell_size);
        else
            memmove(gap, gap + cell_size, (size_t)(width - piece.column) * cell_size);
    }
}

void sc_replay_c(uint64_t *kept, const struct sc_order *order, int band, void *scratch)
{
    int rows = sc_band_rows(order->height, band);
    size_t words = (size_t)sc_div_up(order->width, 64);
    for (int row = 0; row < rows; row++)
        sc_replay_row(kept + row * words, order, band * SC_BAND_ROWS + row, scratch);
}

void sc_search_kernels_init_c(struct sc_kernels *kernels)
{
    memcpy(kernels->search, sc_search_kernels_c, sizeof kernels->search);
    kernels->cheapest = cheapest_c;
    kernels->close_gap = close_gap_c;
    kernels->replay = sc_replay_c;
}
