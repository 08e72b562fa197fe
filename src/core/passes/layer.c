/* Turns a planned layer into the steps of a geometry. */
#include "core/passes/warp_mesh.h"
#include "core/passes/whole_seams.h"

/* Adds the step for a carving's whole seams, and fits its warp to what a ramp leaves of them. */
static int take_seams(struct sc_draft *draft, enum sc_axis axis, const struct sc_seams *seams,
                      struct sc_warp *warp)
{
    const int source = sc_length_along(&draft->geometry.shape, axis);
    const int width = sc_ramped(source, warp->source_width, draft->ramp);
    warp->first = (int)((int64_t)warp->first * width / warp->source_width);
    warp->span = (int)((int64_t)warp->span * width / warp->source_width);
    warp->source_width = width;
    if (width == source)
        return SC_OK;
    const struct sc_selection *selection = sc_draft_select(draft, axis, width);
    if (!selection)
        return sc_no_memory(draft->worker->context);
    sc_select_seams(draft->worker, selection, seams);
    return SC_OK;
}

/* Notes that a layer shows source positions first <= x < end, whatever was planned. */
static void note_window(struct sc_layer *layer, enum sc_axis axis, int first, int end)
{
    const float length = (float)layer->carvings[axis].warp.source_width;
    layer->from.at[0][axis] = (float)first / length;
    layer->from.at[1][axis] = (float)end / length;
    layer->shown[axis] = (float)(end - first) / length;
}

/* Adds one axis's steps. If a warp has no room to spare a protected region, whole seams are tried
 * round it. If they fail too, the warp squeezes the region with the rest. */
static int follow_axis(struct sc_draft *draft, struct sc_layer *layer, struct sc_seam_goal goal)
{
    struct sc_context *context = draft->worker->context;
    const enum sc_axis axis = goal.axis;
    const struct sc_seams *seams = &layer->carvings[axis].seams;
    struct sc_warp *warp = &layer->carvings[axis].warp;
    struct sc_finish finish = {NULL, draft->ramp, layer->view.length[axis]};
    if (sc_seams_taken(seams)) {
        int status = take_seams(draft, axis, seams, warp);
        return status ? status : sc_draft_warp(draft, axis, warp, finish);
    }
    if (seams->set.count && !seams->set.taken) {
        sc_bend_warp(warp, seams, layer->view.goals[axis].carved);
        draft->leaves_plan = true;
    }
    if (warp->width == warp->source_width ||
        !(finish.locks = sc_saved_locks(draft->saved, &context->remains, axis)))
        return sc_draft_warp(draft, axis, warp, finish);

    draft->leaves_plan |= !sc_warp_spares_locks(warp, finish.locks);
    sc_frame_locks(warp, finish.locks);
    const int first = warp->first / SC_SUBPIXEL, end = first + warp->span / SC_SUBPIXEL;
    /* A window that is widened to take in the region squeezes all that it shows. */
    const float planned = layer->shown[axis];
    note_window(layer, axis, first, end);
    layer->distortion = 1 - (1 - layer->distortion) * sc_minf(planned / layer->shown[axis], 1);
    if (sc_locks_have_room_in(finish.locks, first, end, warp->width))
        return sc_draft_warp(draft, axis, warp, finish);
    finish.locks = NULL;
    draft->leaves_plan = true;
    goal.length = sc_ramped(warp->source_width, warp->width, draft->ramp);
    goal.all_or_nothing = true;
    int status = sc_draft_whole_seams(draft, goal);
    if (status)
        return status;
    if (sc_length_along(&draft->geometry.shape, axis) != goal.length) {
        sc_warn_of_no_room(context);
        draft->harms_protected = true;
        return sc_draft_warp(draft, axis, warp, finish);
    }
    note_window(layer, axis, 0, warp->source_width);
    layer->seamed[axis] = fabsf(1 - (float)warp->width / (float)warp->source_width);
    return sc_draft_scale(draft, axis, goal.length, finish);
}

static bool is_straight(const struct sc_carving *carving)
{
    return !carving->seams.set.count && !sc_seams_taken(&carving->seams);
}

int sc_follow_layer(struct sc_draft *draft, struct sc_layer *layer)
{
    const struct sc_carving *width = &layer->carvings[SC_AXIS_WIDTH], *height = width + 1;
    /* Straight warps commute, and an even scale commutes with seams too. Only width needs
     * transposing, so it gets the smaller picture. */
    const bool commutes = is_straight(height) &&
                          (is_straight(width) ||
                           (height->warp.grid.columns == 1 && layer->shown[SC_AXIS_HEIGHT] == 1));
    const enum sc_axis first =
        commutes && layer->view.length[SC_AXIS_HEIGHT] < draft->geometry.shape.height
            ? SC_AXIS_HEIGHT
            : SC_AXIS_WIDTH;
    int status = follow_axis(draft, layer, (struct sc_seam_goal){.axis = first});
    struct sc_seam_goal second = {
        .axis = sc_other_axis(first),
        .after = draft->geometry.step_count ? layer->carvings[first].warp.width : 0};
    return status ? status : follow_axis(draft, layer, second);
}
