/* Lays out one axis of a picture: makes a few candidates, and takes the cheapest. */
#ifndef SC_CORE_PLAN_FRAMING_H
#define SC_CORE_PLAN_FRAMING_H

#include "core/plan/carving.h"
#include "core/plan/plan.h"

/* Too large for a thread's stack. */
struct sc_framing {
    struct sc_cost_map map;
    struct sc_landing landings[2]; /* of what was taken for each axis */
    struct sc_landing trial;
    struct sc_seam_layout seams;
};

/* What became of one axis. */
struct sc_verdict {
    enum sc_method method;
    float window, severed, distortion;
};

/* Whether the planner's own seams take the place of any straight carving. */
bool sc_needs_seams(const struct sc_context *context);

/* Finds such seams in the whole of a picture. */
int sc_find_needed_seams(struct sc_worker *worker, struct sc_seam_layout *seams,
                         const struct sc_problem *problem, const struct sc_cost_map *map);

int sc_frame_axis(struct sc_worker *worker, struct sc_layout *layout, struct sc_verdict *verdict,
                  const struct sc_problem *problem, struct sc_framing *framing);

#endif
