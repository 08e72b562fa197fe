/* Lays out the frames of a video so that the squeeze holds still. */
#ifndef SC_CORE_PLAN_SQUEEZE_TEMPORAL_H
#define SC_CORE_PLAN_SQUEEZE_TEMPORAL_H

#include "core/analyse/timeline.h"
#include "core/plan/squeeze/squeeze.h"

struct sc_squeeze_track {
    int64_t review_due;
    bool anchored;
    struct sc_analysis anchor; /* the view when the camera came to rest */
    struct sc_layout fresh, goal, leading, shown;
    struct sc_cost_map cost_maps[2];
};

/* As sc_planner.lay_out. */
int sc_squeeze_steadily(struct sc_worker *worker, struct sc_layout *layout, const sc_size *size,
                        const struct sc_lookahead *ahead, void *memory);

#endif
