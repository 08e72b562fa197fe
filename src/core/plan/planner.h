/* The table of planners. */
#ifndef SC_CORE_PLAN_PLANNER_H
#define SC_CORE_PLAN_PLANNER_H

#include "core/plan/plan.h"

/* Sets the context's planner, and the defaults that depend on it. It may be called again before the
 * first frame. */
void sc_choose_planner(struct sc_context *context);

#endif
