#include "core/plan/layout.h"

#include "core/plan/warp_mesh.h"
#include "core/plan/whole_seams.h"

/* Whole seams, and then an even scale for the rest. */
static int select_axis(struct sc_plan *plan, enum sc_axis axis, int scaled)
{
    const struct sc_seam_layout *seams = &plan->layout->seams[axis];
    struct sc_geometry *geometry = &plan->geometry;
    if (seams->span < sc_length_along(&geometry->shape, axis))
        sc_add_trim(geometry, axis, seams->first, seams->span);
    struct sc_step step = {SC_STEP_SELECT, axis,
                           .selection = {seams->span,
                                         sc_ramped(seams->span, seams->length, plan->ramp),
                                         sc_rows_along(&geometry->shape, axis), NULL}};
    step.selection.kept = sc_buffer_reserve(sc_step_memory(plan),
                                            sc_selection_size(seams->span, step.selection.height));
    if (!step.selection.kept)
        return sc_no_memory(plan->worker->context);
    sc_select_seams(plan->worker, &step.selection, seams);
    sc_add_step(geometry, step);
    return sc_plan_scale(plan, axis, scaled, (struct sc_finish){NULL, SC_RAMP_FULL, scaled});
}

/* Straight seams cannot pass a protected region that bent ones may. If those cannot either, the
 * warp squeezes it along with the rest. */
static int follow_axis(struct sc_plan *plan, struct sc_seam_goal goal, int scaled)
{
    struct sc_context *context = plan->worker->context;
    const struct sc_seam_layout *seams = &plan->layout->seams[goal.axis];
    struct sc_warp own, *warp = &own;
    sc_warp_copy(warp, &plan->layout->warps[goal.axis]);
    if (seams->span && seams->is_smooth)
        sc_bend_warp(warp, seams);
    /* Only a warp can ramp its window. */
    else if (seams->span && (plan->ramp == SC_RAMP_FULL || seams->span == warp->source_width))
        return select_axis(plan, goal.axis, scaled);

    struct sc_finish finish = {sc_saved_locks(plan->saved, &context->remains, goal.axis),
                               plan->ramp, scaled};
    if (finish.locks)
        sc_frame_locks(warp, finish.locks);
    int first = warp->first / SC_SUBPIXEL, end = first + warp->span / SC_SUBPIXEL;
    if (warp->width == warp->source_width) {
        finish.locks = NULL;
    } else if (finish.locks && !sc_locks_have_room_in(finish.locks, first, end, warp->width)) {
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
    enum sc_axis first = SC_AXIS_WIDTH;
    /* Straight warps commute. Only width needs transposing, so it gets the smaller picture. */
    if (layout->warps[0].grid.rows == 1 && layout->warps[1].grid.rows == 1 &&
        !layout->seams[0].span && !layout->seams[1].span)
        first = size->scaled_height < plan->geometry.shape.height ? SC_AXIS_HEIGHT : SC_AXIS_WIDTH;
    int status = follow_axis(plan, (struct sc_seam_goal){.axis = first}, scaled[first]);
    struct sc_seam_goal second = {.axis = sc_other_axis(first),
                                  .after =
                                      plan->geometry.step_count ? layout->warps[first].width : 0};
    return status ? status : follow_axis(plan, second, scaled[second.axis]);
}
