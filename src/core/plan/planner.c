#include "core/plan/planner.h"

#include "core/plan/tracker.h"
#include "core/plan/weights.h"

struct sc_track {
    int64_t faulty_for;
    struct sc_verdict verdict;
    struct sc_shot shots[2];
    struct sc_landing landings[2];
};

size_t sc_track_size(void)
{
    return sizeof(struct sc_track);
}

static void warn_of_misfit(struct sc_context *context, struct sc_track *track,
                           const struct sc_lookahead *ahead)
{
    const struct sc_harm *fault = track->verdict.count ? track->verdict.faults : NULL;
    track->faulty_for = fault && !ahead->is_alone ? track->faulty_for + ahead->elapsed : 0;
    if (!fault || !(ahead->is_alone || track->faulty_for >= sc_weights.video.lasting))
        return;
    char message[100];
    snprintf(message, sizeof message, "the %s does not fit this shape, so it is %s",
             sc_object_name(fault->object.kind), sc_fault_name(fault->kind));
    sc_warn_of_misfit(context, message);
}

static void measure_carving(struct sc_layer *layer, const struct sc_problem *problem,
                            const struct sc_landing *landing)
{
    const struct sc_warp *warp = &layer->carvings[problem->axis].warp;
    const float window = (float)warp->span / SC_SUBPIXEL / (float)problem->source_width;
    const float taken = 1 - (float)warp->source_width / (float)problem->source_width;
    /* Seams outside the window are trimmed off with the rest, and count for nothing. */
    const float seamed = warp->span == warp->source_width * SC_SUBPIXEL
                             ? taken
                             : sc_clampf(sc_landing_shown(landing) - window, 0, taken);
    layer->seamed[problem->axis] = seamed;
    layer->shown[problem->axis] = sc_minf(window + seamed, 1);
    for (int end = 0; end < 2; end++)
        layer->from.at[end][problem->axis] = sc_landing_source(landing, SC_BINS / 2, (float)end);
}

/* Finds the carvings for layer->view, and judges them. */
static int carve_view(struct sc_worker *worker, struct sc_layer *layer,
                      const struct sc_lookahead *ahead, struct sc_track *track)
{
    struct sc_context *context = worker->context;
    const struct sc_goal *goals = layer->view.goals;
    struct sc_workspace *space = sc_buffer_reserve(&worker->workspace, sizeof *space);
    if (!space)
        return sc_no_memory(context);
    struct sc_mapping mapping = {0};
    float distortion = 0;
    layer->from = SC_WHOLE_AREA;
    for (enum sc_axis axis = SC_AXIS_WIDTH; axis <= SC_AXIS_HEIGHT; axis++) {
        struct sc_carving *carving = &layer->carvings[axis];
        struct sc_problem problem = {.axis = axis,
                                     .source_width = sc_length_along(&context->remains, axis),
                                     .rows = axis == SC_AXIS_WIDTH ? context->remains.height
                                                                   : goals[SC_AXIS_WIDTH].length,
                                     .goal = goals[axis]};
        /* Video has no margins to fall back on, so there the scene keeps its worth. */
        problem.goal.fills_slot &= ahead->is_alone;
        mapping.scales[axis] = (float)problem.goal.length / (float)problem.goal.carved;
        if (problem.goal.carved == problem.source_width) {
            carving->seams.set.count = carving->seams.set.taken = 0;
            carving->seams.blend = layer->shown[axis] = 1;
            layer->seamed[axis] = 0;
            sc_warp_evenly(&carving->warp, problem.source_width, problem.goal.length);
            continue;
        }
        /* A window that may move shows other rows at each moment, so in video the height is planned
         * on the whole source. Seams in it would slide over the scene. */
        if (axis == SC_AXIS_HEIGHT && goals[SC_AXIS_WIDTH].carved != context->remains.width) {
            if (ahead->is_alone || (!goals[SC_AXIS_WIDTH].may_trim && problem.goal.seams))
                problem.before = &track->landings[SC_AXIS_WIDTH];
            else if (problem.goal.seams == SC_CHEAP_SEAMS)
                problem.goal.seams = SC_NO_SEAMS;
        }
        struct sc_shot *shot = &track->shots[axis];
        int status =
            sc_follow_shot(worker, space, carving, &track->landings[axis], shot, problem, ahead);
        if (status)
            return status;
        measure_carving(layer, &problem, &track->landings[axis]);
        mapping.landings[axis] = &track->landings[axis];
        mapping.is_in_turn = problem.before;
        distortion = sc_maxf(distortion, shot->price.distortion);
    }
    const float likeness = mapping.scales[0] / mapping.scales[1];
    layer->distortion =
        sc_seeks_subject(context) ? 1 - (1 - distortion) * sc_minf(likeness, 1 / likeness) : 0;
    if (context->method.deforms_on_purpose || !sc_seeks_subject(context))
        track->verdict.count = 0;
    else if (ahead->frames[0]->has_constraints || ahead->frames[0]->change.is_cut)
        sc_judge(&track->verdict, ahead->frames[0], &mapping,
                 ahead->is_alone ? 1 : sc_weights.video.leniency);
    return SC_OK;
}

/* Whether a photo is better not carved at all. A plain border gives way for nothing, and bars are
 * no picture. */
static bool needs_no_carving(const struct sc_context *context, const struct sc_analysis *frame,
                             const struct sc_goal goals[2])
{
    const bool may_trim = goals[0].may_trim || goals[1].may_trim;
    const bool has_objects = sc_size_of(sc_needed_area(frame, 0)) > 0;
    return (context->method.zooms && has_objects) ||
           (context->method.fills_slot && may_trim &&
            sc_size_of(sc_area_of(frame->borders.picture)) < 1) ||
           (context->method.may_leave_margins && has_objects &&
            sc_is_on_plain_ground(&frame->borders));
}

/* Protected columns are counted, since the gaps between them can be carved. */
static bool has_room_to_protect(const struct sc_context *context, const struct sc_analysis *frame,
                                const struct sc_goal goals[2])
{
    bool is_taken[2][SC_MAX_CELLS_ALONG] = {0};
    const int cells[2] = {frame->grid.columns, frame->grid.rows};
    for (int i = 0; i < cells[0] * cells[1]; i++)
        if (frame->constraint[i] == SC_CONSTRAINT_PROTECTED)
            is_taken[0][i % cells[0]] = is_taken[1][i / cells[0]] = true;
    for (enum sc_axis axis = SC_AXIS_WIDTH; axis <= SC_AXIS_HEIGHT; axis++) {
        int taken = 0;
        for (int i = 0; i < cells[axis]; i++)
            taken += is_taken[axis][i];
        const int source = sc_length_along(&context->remains, axis);
        if (sc_part_start(taken, cells[axis], source) > goals[axis].length ||
            (taken == cells[axis] && goals[axis].length != source))
            return false;
    }
    return true;
}

/* No carving can spare a main object that is longer than the result, so none need be sought. */
static bool has_room_for_each(const struct sc_context *context, const struct sc_objects *objects,
                              const struct sc_goal goals[2])
{
    for (const struct sc_found *own = objects->at; own < objects->at + objects->count; own++)
        for (enum sc_axis axis = SC_AXIS_WIDTH; axis <= SC_AXIS_HEIGHT && own->is_main; axis++) {
            const struct sc_object_weights *weights = sc_weights_of(own);
            const float length = sc_extent(sc_area_of(own->edges), axis) *
                                 (float)sc_length_along(&context->remains, axis);
            if (length * weights->least_shown * (1 - weights->tolerance) >
                (float)goals[axis].length)
                return false;
        }
    return true;
}

int sc_plan_layer(struct sc_worker *worker, struct sc_layer *layer, int size_index,
                  const struct sc_lookahead *ahead, struct sc_track *track)
{
    struct sc_context *context = worker->context;
    const struct sc_analysis *frame = ahead->frames[0];
    const bool may_zoom_out = context->method.may_leave_margins && ahead->is_alone;
    layer->is_new = frame->change.is_cut;
    layer->view = sc_full_view(context, size_index);
    bool is_even =
        context->method.named == SC_METHOD_FIT ||
        (ahead->is_alone && needs_no_carving(context, frame, layer->view.goals)) ||
        (may_zoom_out && !(has_room_to_protect(context, frame, layer->view.goals) &&
                           has_room_for_each(context, &frame->objects, layer->view.goals)));
    int status = is_even ? SC_OK : carve_view(worker, layer, ahead, track);
    /* A margin is cheaper than any fault in a main object, and dearer than all else. */
    if (!status && (is_even || (may_zoom_out &&
                                (track->verdict.count || track->verdict.deforms_a_bystander)))) {
        layer->view = sc_even_view(context, size_index, frame);
        status = carve_view(worker, layer, ahead, track);
    }
    if (status)
        return status;
    layer->verdict = track->verdict;
    warn_of_misfit(context, track, ahead);
    return SC_OK;
}
