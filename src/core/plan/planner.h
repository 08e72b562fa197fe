/* The planner: analyses in, a layer out. It never sees a picture at full size. */
#ifndef SC_CORE_PLAN_PLANNER_H
#define SC_CORE_PLAN_PLANNER_H

#include "core/analyse/timeline.h"
#include "core/plan/seams.h"
#include "core/plan/verdict.h"
#include "core/plan/view.h"

/* A window on the source, and the part of a result that it fills. Height's carving is of the
 * picture that width's leaves. */
struct sc_layer {
    struct sc_view_goal view;
    struct sc_area from;
    bool is_new; /* as in sc_layout */
    struct sc_verdict verdict;
    struct sc_carving carvings[2];
    /* For each axis, as shares of the source's length: what is shown, and what seams take from it.
     */
    float shown[2], seamed[2];
    float distortion; /* as in sc_stats */
};

/* What the planner remembers of one size from frame to frame. */
struct sc_track;
size_t sc_track_size(void);

/* A steady stream calls this for one frame after another, with the same track, zeroed at first. For
 * a frame that is alone, the track may hold anything. */
int sc_plan_layer(struct sc_worker *worker, struct sc_layer *layer, int size_index,
                  const struct sc_lookahead *ahead, struct sc_track *track);

#endif
