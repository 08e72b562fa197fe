/* A carving at the resolution of the grid: where each cell's edges land in the result. Warps can be
 * compared and blended, which is what keeps video steady. */
#ifndef SC_CORE_PLAN_WARP_H
#define SC_CORE_PLAN_WARP_H

#include "core/analyse/grid.h"
#include "core/backend/mesh.h"

struct sc_warp {
    int source_width, width;
    int first, span;     /* the window on the source, which the cells divide; sub-pixel */
    struct sc_grid grid; /* one row if all seams are straight */
    /* For each row, grid.columns + 1 rising sub-pixel positions from 0 to `width`. */
    int32_t knots[SC_MAX_CELLS + SC_MAX_CELLS_ALONG];
};

/* Where knot `index` of a row lies in the source. */
static inline int sc_warp_source(const struct sc_warp *warp, int index)
{
    return warp->first + sc_part_start(index, warp->grid.columns, warp->span);
}

void sc_warp_evenly(struct sc_warp *warp, int source_width, int width);

/* Sets a row of knots. Its cells give up `carved` sub-pixels in the proportions of `losses`, and
 * what is left is scaled. Negative is growth. */
void sc_warp_share_out(const struct sc_warp *warp, int32_t *knots, const int32_t *losses,
                       int carved);

/* Moves each stretch that keeps its size onto whole pixels, so that it is copied, not filtered.
 * The warp must be straight, since the rows of a bent one would part in steps. */
void sc_warp_snap(struct sc_warp *warp);

#endif
