/* The row of plain_search_tmpl.h in vectors of 32-bit `cells`, for which the including file defines
 * the w_ operations. Neighbours come from shuffles: the compiler would load them across two recent
 * stores, which stalls every row. */
#ifndef SC_CPU_WIDE_ROW_TMPL_H
#define SC_CPU_WIDE_ROW_TMPL_H

#include "cpu/kernels.h"

#define HAS_WIDE_ROW

SC_INLINE cells select_cells(cells condition, cells chosen, cells otherwise)
{
    return (condition & chosen) | (~condition & otherwise);
}

SC_INLINE void advance_row(int32_t *costs, const int32_t *above, int32_t *steps, int count,
                           const struct sc_band *band, struct sc_rows rows, int variant, bool wide)
{
    (void)wide;
    const int lanes = sizeof(cells) / sizeof(int32_t);
    const int step_penalty = band->step_penalty, unmarked = band->unmarked_cost;
    const cells impassable = (cells){0} + SC_IMPASSABLE;
    cells before = impassable, straight = *(const cells *)above;
    for (int i = 0; i < count; i += lanes) {
        cells after = i + lanes < count ? *(const cells *)(above + i + lanes) : impassable;
        cells west = w_widen(rows.luma + i - 1), east = w_widen(rows.luma + i + 1);
        cells north = w_widen(rows.up + i), cost = w_abs(west - east), to_left = {0},
              to_right = {0};
        if (variant & SC_SEARCH_GRADIENT) {
            cost = (cost + w_abs(north - w_widen(rows.down + i)) + 1) >> 1;
        } else {
            to_left = w_abs(north - west);
            to_right = w_abs(north - east);
        }
        if (variant & SC_SEARCH_WEIGHTED) {
            cells weight = w_widen(rows.weights + i);
            to_left += step_penalty;
            to_right += step_penalty;
            /* Any sum with a wall's cost stops at SC_IMPASSABLE. */
            if (variant & SC_SEARCH_MASKED)
                weight = select_cells(weight < SC_WEIGHT_MARKED, weight + unmarked,
                                      (weight == SC_WEIGHT_WALL) & impassable);
            cost += weight;
        }
        cells left = w_left_neighbours(before, straight) + to_left;
        cells best = w_min(w_min(straight, left), w_right_neighbours(straight, after) + to_right);
        if (steps)
            *(cells *)(steps + i) =
                select_cells(best == straight, (cells){0} + 1, (best != left) & 2);
        *(cells *)(costs + i) = w_min(best + cost, impassable);
        before = straight;
        straight = after;
    }
}

#endif
