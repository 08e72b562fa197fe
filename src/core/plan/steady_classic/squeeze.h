/* Plans a carving in which seams are squeezed, the cheapest most, rather than removed. */
#ifndef SC_CORE_PLAN_SQUEEZE_H
#define SC_CORE_PLAN_SQUEEZE_H

#include "core/plan/steady_classic/energy_map.h"
#include "core/plan/warp.h"

/* One size, for the frames of `analyses` together. */
struct sc_squeeze {
    const sc_size *size;
    const struct sc_analysis *const *analyses;
    int count;
    bool cautious; /* things that are not in them may yet come into view, so nothing is squeezed
                      hard */
    struct sc_energy_map *energy_maps; /* receives what each axis was planned from */
};

/* Makes a warp for each axis, width first. */
int sc_squeeze(struct sc_worker *worker, struct sc_warp warps[2], const struct sc_squeeze *squeeze);

/* How much a warp distorts what matters, for comparison with another. */
int64_t sc_warp_distortion(const struct sc_warp *warp, const struct sc_energy_map *energy_map);

#endif
