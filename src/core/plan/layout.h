/* From a layout to the steps of a geometry. */
#ifndef SC_CORE_PLAN_LAYOUT_H
#define SC_CORE_PLAN_LAYOUT_H

#include "core/plan/plan.h"

/* As sc_planner.plan. */
int sc_follow_layout(struct sc_plan *plan);

#endif
