/* Plans a carving in which seams are squeezed, the cheapest most, rather than removed. */
#ifndef SC_CORE_SQUEEZE_H
#define SC_CORE_SQUEEZE_H

#include "core/stakes.h"
#include "core/warp.h"

/* Plans the axes that change, for the frames of `sketches` together. With `cautious`, things that
 * are not in them may yet come into view, so no part is squeezed hard. `stakes`
 * receives what each plan was made from. */
int sc_plan_squeeze(struct sc_worker *worker, struct sc_warp warps[2], struct sc_stakes stakes[2],
                    const sc_picture *shape, const struct sc_sketch *const *sketches, int count,
                    bool cautious);

/* How much harm a warp does to what is at stake, for comparison with another. */
int64_t sc_warp_harm(const struct sc_warp *warp, const struct sc_stakes *stakes);

#endif
