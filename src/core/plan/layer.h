/* A layer: a window on the source, and the part of a result that it fills. */
#ifndef SC_CORE_PLAN_LAYER_H
#define SC_CORE_PLAN_LAYER_H

#include "core/plan/shot.h"
#include "core/plan/verdict.h"
#include "core/plan/view.h"

/* The largest layout has two people and their subtitles. */
#define SC_MAX_LAYERS 3

/* The height's carving applies to the picture that the width's carving leaves. */
struct sc_layer {
    struct sc_view_goal view;
    struct sc_area from;
    struct sc_carving carvings[2];
    /* For each axis, the shares of the source that are shown, and that seams take. */
    float shown[2], seamed[2];
    float distortion; /* as in sc_stats */
};

/* How one result is made from one frame. The first layer is the largest. */
struct sc_plan {
    bool is_new; /* as in sc_layout */
    struct sc_verdict verdict;
    /* What sc_judge() needs if the steps differ from the plan. The analysis is the latest that has
     * a subject map, with this frame's objects. */
    struct sc_analysis judged;
    float leniency;
    int layer_count;
    struct sc_layer layers[SC_MAX_LAYERS];
};

/* The share of the result that no layer covers. */
static inline double sc_margin_of(const struct sc_plan *plan, const sc_size *size)
{
    const int64_t all = (int64_t)size->scaled_width * size->scaled_height;
    int64_t left = all;
    for (int i = 0; i < plan->layer_count; i++)
        left -= (int64_t)plan->layers[i].view.length[0] * plan->layers[i].view.length[1];
    return (double)left / (double)all;
}

/* What is remembered of a carved layer from frame to frame. Starts zeroed, unless the frame is
 * alone. */
struct sc_carver {
    struct sc_shot shots[2];
    struct sc_landing landings[2];
    struct sc_mapping mapping; /* of the last layer; it points to the landings */
};

/* Finds the carvings for layer->view. */
int sc_carve_layer(struct sc_worker *worker, struct sc_layer *layer, struct sc_carver *carver,
                   const struct sc_lookahead *ahead);

/* Makes one axis a plain window of the length that layer->view gives, from a sub-pixel position. */
void sc_place_window(struct sc_layer *layer, enum sc_axis axis, int source_width, int first);

#endif
