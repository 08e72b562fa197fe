/* The classic look's way to one size: whole seams for width, then for height, then a plain scale.
 */
#ifndef SC_CORE_PLAN_CLASSIC_H
#define SC_CORE_PLAN_CLASSIC_H

#include "core/frame.h"

/* Takes the chain to the stream's size `index`. `scratch` is overwritten. */
int sc_carve_classically(struct sc_chain *chain, struct sc_frame_state *state, int index,
                         struct sc_warp *scratch);

#endif
