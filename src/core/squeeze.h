/* Plans a carving in which seams are squeezed, the cheapest most, rather than removed. */
#ifndef SC_CORE_SQUEEZE_H
#define SC_CORE_SQUEEZE_H

#include "core/stakes.h"
#include "core/warp.h"

/* One size, for the frames of `sketches` together. */
struct sc_brief {
    const sc_size *size;
    const struct sc_sketch *const *sketches;
    int count;
    bool cautious; /* things that are not in them may yet come into view, so nothing is squeezed
                      hard */
};

/* Plans the axes that change, plan->first first. `stakes` receives what each was planned from. */
int sc_plan_squeeze(struct sc_worker *worker, struct sc_plan *plan, struct sc_stakes stakes[2],
                    const struct sc_brief *brief);

/* Likewise, but chooses plan->first. */
int sc_plan_in_cheaper_order(struct sc_worker *worker, struct sc_plan *plan,
                             struct sc_stakes stakes[2], const struct sc_brief *brief);

/* How much harm a warp does to what is at stake, for comparison with another. */
int64_t sc_warp_harm(const struct sc_warp *warp, const struct sc_stakes *stakes);

#endif
