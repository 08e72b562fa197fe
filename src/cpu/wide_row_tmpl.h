/* The rows of plain_search_tmpl.h in vectors of 32-bit `cells`, for which the including file
 * defines the w_ operations. Neighbours come from shuffles: the compiler would load them across two
 * recent stores, which stalls every row. */
#ifndef SC_CPU_WIDE_ROW_TMPL_H
#define SC_CPU_WIDE_ROW_TMPL_H

#include "cpu/kernels.h"

#define HAS_WIDE_ROW

SC_INLINE cells select_cells(cells condition, cells chosen, cells otherwise)
{
    return (condition & chosen) | (~condition & otherwise);
}

#define LANES ((int)(sizeof(cells) / sizeof(int32_t)))
#define IMPASSABLE_CELLS ((cells){0} + SC_IMPASSABLE)

struct prices {
    cells own, left, right;
};

SC_INLINE struct prices prices_at(const struct sc_band *band, struct sc_rows rows, int i,
                                  int variant)
{
    cells west = w_widen(rows.luma + i - 1), east = w_widen(rows.luma + i + 1);
    cells north = w_widen(rows.up + i);
    struct prices prices = {.own = w_abs(west - east)};
    if (variant & SC_SEARCH_GRADIENT) {
        prices.own = (prices.own + w_abs(north - w_widen(rows.down + i)) + 1) >> 1;
    } else {
        prices.left = w_abs(north - west);
        prices.right = w_abs(north - east);
    }
    if (variant & SC_SEARCH_WEIGHTED) {
        cells weight = w_widen(rows.weights + i);
        prices.left += band->step_penalty;
        prices.right += band->step_penalty;
        if (variant & SC_SEARCH_MASKED)
            weight = select_cells(weight < SC_WEIGHT_MARKED, weight + band->unmarked_cost,
                                  (weight == SC_WEIGHT_WALL) & IMPASSABLE_CELLS);
        prices.own += weight;
    }
    return prices;
}

SC_INLINE void advance_row(int32_t *restrict costs, const int32_t *above, int32_t *steps, int count,
                           const struct sc_band *band, struct sc_rows rows, int variant, bool wide)
{
    (void)wide;
    const struct sc_band rules = *band;
    cells before = IMPASSABLE_CELLS, straight = *(const cells *)above;
    for (int i = 0; i < count; i += LANES) {
        cells after = IMPASSABLE_CELLS;
        if (i + LANES < count)
            after = *(const cells *)(above + i + LANES);
        struct prices prices = prices_at(&rules, rows, i, variant);
        cells left = w_left_neighbours(before, straight) + prices.left;
        cells best =
            w_min(w_min(straight, left), w_right_neighbours(straight, after) + prices.right);
        if (steps)
            *(cells *)(steps + i) =
                select_cells(best == straight, (cells){0} + 1, (best != left) & 2);
        *(cells *)(costs + i) = w_min(best + prices.own, IMPASSABLE_CELLS);
        before = straight;
        straight = after;
    }
}

SC_INLINE void climb_row(int32_t *restrict costs, const int32_t *below, int count,
                         const struct sc_band *band, struct sc_rows rows, int variant, bool wide)
{
    (void)wide;
    const struct sc_band rules = *band;
    /* Each vector has to wait for what the next one hands to the left. */
    cells waiting = {0}, left_before = {0}, right_before = IMPASSABLE_CELLS;
    for (int i = 0; i < count; i += LANES) {
        struct prices prices = prices_at(&rules, rows, i, variant);
        cells straight = w_min(*(const cells *)(below + i) + prices.own, IMPASSABLE_CELLS);
        cells left = straight + prices.left, right = straight + prices.right;
        if (i)
            *(cells *)(costs + i - LANES) = w_min(waiting, w_right_neighbours(left_before, left));
        waiting = w_min(straight, w_left_neighbours(right_before, right));
        left_before = left;
        right_before = right;
    }
    *(cells *)(costs + count - LANES) =
        w_min(waiting, w_right_neighbours(left_before, IMPASSABLE_CELLS));
}

#endif
