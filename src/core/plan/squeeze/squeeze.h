/* Plans a carving in which seams are squeezed, the cheapest most, rather than removed. */
#ifndef SC_CORE_PLAN_SQUEEZE_H
#define SC_CORE_PLAN_SQUEEZE_H

#include "core/plan/squeeze/cost_map.h"
#include "core/plan/warp.h"

/* One size, for the frames of `analyses` together. */
struct sc_squeeze {
    const sc_size *size;
    const struct sc_analysis *const *analyses;
    int count;
    bool cautious; /* things that are not in them may yet come into view, so nothing is squeezed
                      hard */
    struct sc_cost_map *cost_maps; /* receives what each axis was planned from */
};

/* Lays out the axes that change, layout->first first. */
int sc_squeeze(struct sc_worker *worker, struct sc_layout *layout,
               const struct sc_squeeze *squeeze);

/* Likewise, but chooses layout->first. */
int sc_squeeze_in_cheaper_order(struct sc_worker *worker, struct sc_layout *layout,
                                const struct sc_squeeze *squeeze);

/* How much a warp distorts what matters, for comparison with another. */
int64_t sc_warp_distortion(const struct sc_warp *warp, const struct sc_cost_map *cost_map);

#endif
