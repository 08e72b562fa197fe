/* Plans a carving in which seams are squeezed, the cheapest most, rather than removed. */
#ifndef SC_CORE_PLAN_SQUEEZE_H
#define SC_CORE_PLAN_SQUEEZE_H

#include "core/plan/cost_map.h"
#include "core/render/warp.h"

/* One size, for the frames of `analyses` together. */
struct sc_brief {
    const sc_size *size;
    const struct sc_analysis *const *analyses;
    int count;
    bool cautious; /* things that are not in them may yet come into view, so nothing is squeezed
                      hard */
};

/* Plans the axes that change, plan->first first. `cost_map` receives what each was planned from. */
int sc_plan_squeeze(struct sc_worker *worker, struct sc_plan *plan, struct sc_cost_map cost_map[2],
                    const struct sc_brief *brief);

/* Likewise, but chooses plan->first. */
int sc_plan_in_cheaper_order(struct sc_worker *worker, struct sc_plan *plan,
                             struct sc_cost_map cost_map[2], const struct sc_brief *brief);

/* How much distortion a warp does to what is at stake, for comparison with another. */
int64_t sc_warp_distortion(const struct sc_warp *warp, const struct sc_cost_map *cost_map);

#endif
