#include "core/plan/layout.h"

#include "core/plan/warp_mesh.h"
#include "core/plan/whole_seams.h"

/* Straight seams cannot pass a protected region that bent ones may. If those cannot either, the
 * warp squeezes it along with the rest. */
static int warp_axis(struct sc_plan *plan, struct sc_seam_goal goal, int scaled)
{
    struct sc_context *context = plan->worker->context;
    const struct sc_warp *warp = &plan->layout->warps[goal.axis];
    struct sc_finish finish = {sc_saved_locks(plan->saved, &context->remains, goal.axis),
                               plan->ramp, scaled};
    if (warp->width == warp->source_width) {
        finish.locks = NULL;
    } else if (finish.locks && !sc_locks_have_room(finish.locks, warp->width)) {
        finish.locks = NULL;
        goal.length = sc_ramped(warp->source_width, warp->width, plan->ramp);
        goal.all_or_nothing = true;
        int status = sc_plan_whole_seams(plan, goal);
        if (status)
            return status;
        if (sc_length_along(&plan->geometry.shape, goal.axis) == goal.length)
            return sc_plan_scale(plan, goal.axis, goal.length, finish);
        sc_warn_of_no_room(context);
    }
    return sc_plan_warp(plan, goal.axis, warp, finish);
}

int sc_follow_layout(struct sc_plan *plan)
{
    const struct sc_layout *layout = plan->layout;
    const sc_size *size = sc_plan_size(plan);
    const int scaled[2] = {size->scaled_width, size->scaled_height};
    enum sc_axis first = layout->first;
    /* Straight warps commute. Only width needs transposing, so it gets the smaller picture. */
    if (layout->warps[0].grid.rows == 1 && layout->warps[1].grid.rows == 1)
        first = size->scaled_height < plan->geometry.shape.height ? SC_AXIS_HEIGHT : SC_AXIS_WIDTH;
    int status = warp_axis(plan, (struct sc_seam_goal){.axis = first}, scaled[first]);
    struct sc_seam_goal second = {.axis = sc_other_axis(first),
                                  .after =
                                      plan->geometry.step_count ? layout->warps[first].width : 0};
    return status ? status : warp_axis(plan, second, scaled[second.axis]);
}
