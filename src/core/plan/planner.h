/* Makes the results of one frame that has been prepared. */
#ifndef SC_CORE_PLAN_PLANNER_H
#define SC_CORE_PLAN_PLANNER_H

#include "core/frame.h"

/* By plans, one for each size, that were made from `analysis` among others; or, if both are NULL,
 * with no regard to other frames. */
int sc_render(struct sc_worker *worker, struct sc_frame_state *state,
              const struct sc_analysis *analysis, const struct sc_plan *plans);

#endif
