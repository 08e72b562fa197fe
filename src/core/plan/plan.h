/* What a planner is, and what it works on. */
#ifndef SC_CORE_PLAN_PLAN_H
#define SC_CORE_PLAN_PLAN_H

#include "core/analyse/saved_analysis.h"
#include "core/analyse/timeline.h"
#include "core/plan/cost.h"
#include "core/plan/seam_set.h"
#include "core/plan/warp.h"
#include "core/render/render.h"

/* What a layout does to a frame. */
struct sc_outcome {
    enum sc_method method;    /* the default, for the classic look */
    float window, distortion; /* as in sc_stats */
};

/* Where the cells of a frame land in one result, by axis. That for height is of the picture that
 * width leaves. Seams, where there are any, take the place of the warp. */
struct sc_layout {
    struct sc_outcome outcome;
    struct sc_warp warps[2];
    struct sc_seam_layout seams[2];
};

/* One size of one frame, while its geometry is being made. */
struct sc_plan {
    struct sc_worker *worker;
    struct sc_saved_analysis *saved;
    int size_index;
    int ramp; /* 0 to SC_RAMP_FULL */
    const struct sc_layout *layout;
    struct sc_geometry geometry;
    /* Only a search at full size needs pixels; see sc_plan_catch_up(). A mask that is absent, or no
     * longer needed, has no width. */
    struct sc_canvas picture, mask;
};

struct sc_planner {
    unsigned detectors; /* enum sc_detector */
    bool cuts_rigidly;  /* whole seams obey sc_params.rigidity; otherwise they wander, which hides
                           them best */

    bool blends_joins;   /* that a removal leaves */
    unsigned candidates; /* enum sc_candidate, for those that choose by price */

    /* Optional: decides from analyses alone where things go. A steady stream calls it for one frame
     * after another, with the same `track_size` bytes for each size, zeroed at first. For a frame
     * on its own they hold anything, and the frame is a cut. */
    int (*lay_out)(struct sc_worker *worker, struct sc_layout *layout, const sc_size *size,
                   const struct sc_lookahead *ahead, void *track);
    size_t track_size;

    /* Completes plan->geometry. Several frames may be here at once. */
    int (*plan)(struct sc_plan *plan);
};

static inline const sc_size *sc_plan_size(const struct sc_plan *plan)
{
    return &plan->worker->context->sizes[plan->size_index];
}

static inline const sc_picture *sc_plan_mask(const struct sc_plan *plan)
{
    return plan->mask.picture.width ? &plan->mask.picture : NULL;
}

/* For a step that is to give an axis this length. Logs a failure. */
static inline int sc_check_growth(const struct sc_plan *plan, enum sc_axis axis, int length)
{
    struct sc_context *context = plan->worker->context;
    const int rows = sc_rows_along(&plan->geometry.shape, axis);
    const int64_t most = context->params.max_pixels;
    if (most <= 0 || (int64_t)length * rows <= most)
        return SC_OK;
    return sc_fail(context, SC_EINVAL,
                   "on the way to its size it would be %dx%d, over the limit of %lld pixels",
                   axis == SC_AXIS_WIDTH ? length : rows, axis == SC_AXIS_WIDTH ? rows : length,
                   (long long)most);
}

/* Room for what the next step points to. */
static inline struct sc_buffer *sc_step_memory(struct sc_plan *plan)
{
    return &plan->worker->steps[plan->geometry.step_count];
}

/* Renders the steps so far, so that plan->picture and plan->mask can be searched. */
static inline int sc_plan_catch_up(struct sc_plan *plan)
{
    int status = sc_render(plan->worker, &plan->picture, &plan->geometry);
    return status || !sc_plan_mask(plan) ? status
                                         : sc_render(plan->worker, &plan->mask, &plan->geometry);
}

#endif
