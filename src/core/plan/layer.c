#include "core/plan/layer.h"

void sc_place_window(struct sc_layer *layer, enum sc_axis axis, int source_width, int first)
{
    const struct sc_goal *goal = &layer->view.goals[axis];
    struct sc_carving *carving = &layer->carvings[axis];
    carving->seams.set.count = carving->seams.set.taken = 0;
    carving->seams.blend = 1;
    sc_warp_evenly(&carving->warp, source_width, goal->length);
    carving->warp.first = first;
    carving->warp.span = goal->carved * SC_SUBPIXEL;
    layer->seamed[axis] = 0;
    layer->shown[axis] = (float)goal->carved / (float)source_width;
    layer->from.at[0][axis] = (float)first / SC_SUBPIXEL / (float)source_width;
    layer->from.at[1][axis] = sc_minf(layer->from.at[0][axis] + layer->shown[axis], 1);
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

/* With one frame there is nothing to follow, so the carving is simply the cheapest. */
static int carve_alone(struct sc_shot *shot, struct sc_carving *carving, struct sc_landing *landing)
{
    const struct sc_choice *choice = &shot->space->choice;
    struct sc_problem *problem = &shot->problem;
    problem->objects = &problem->frames[0]->objects;
    sc_study_problem(shot->space, problem);
    const int status = sc_choose_carving(shot->worker, shot->space, problem, NULL);
    if (status)
        return status;
    const struct sc_problem rest = sc_after_seams(*problem, choice->seams.taken);
    carving->seams.set = choice->seams;
    carving->seams.blend = 1;
    sc_warp_of_profile(&carving->warp, &choice->profile, &rest, false);
    sc_land_carving(landing, &choice->seams, &choice->profile, problem);
    shot->price = choice->price;
    shot->crushed = sc_crushed_share(&shot->space->map, landing);
    return SC_OK;
}

int sc_carve_layer(struct sc_worker *worker, struct sc_layer *layer, struct sc_carver *carver,
                   const struct sc_lookahead *ahead)
{
    struct sc_context *context = worker->context;
    const struct sc_goal *goals = layer->view.goals;
    struct sc_workspace *space = sc_buffer_reserve(&worker->workspace, sizeof *space);
    if (!space)
        return sc_no_memory(context);
    struct sc_mapping mapping = {0};
    float distortion = 0;
    for (enum sc_axis axis = SC_AXIS_WIDTH; axis <= SC_AXIS_HEIGHT; axis++) {
        struct sc_problem problem = {.frames = ahead->frames,
                                     .count = 1,
                                     .axis = axis,
                                     .source_width = sc_length_along(&context->remains, axis),
                                     .rows = axis == SC_AXIS_WIDTH ? context->remains.height
                                                                   : goals[SC_AXIS_WIDTH].length,
                                     .goal = goals[axis]};
        mapping.scales[axis] = (float)problem.goal.length / (float)problem.goal.carved;
        if (problem.goal.carved == problem.source_width) {
            sc_place_window(layer, axis, problem.source_width, 0);
            continue;
        }
        /* A window that may move shows other rows at each moment, so in video the height is planned
         * on the whole source. Seams in it would slide over the scene. */
        if (axis == SC_AXIS_HEIGHT && goals[SC_AXIS_WIDTH].carved != context->remains.width) {
            if (ahead->is_alone || (!goals[SC_AXIS_WIDTH].may_trim && problem.goal.seams))
                problem.before = &carver->landings[SC_AXIS_WIDTH];
            else if (problem.goal.seams == SC_CHEAP_SEAMS)
                problem.goal.seams = SC_NO_SEAMS;
        }
        struct sc_shot *shot = &carver->shots[axis];
        struct sc_landing *landing = &carver->landings[axis];
        shot->worker = worker;
        shot->space = space;
        shot->ahead = ahead;
        shot->problem = problem;
        const int status = ahead->is_alone ? carve_alone(shot, &layer->carvings[axis], landing)
                                           : sc_follow_shot(shot, &layer->carvings[axis], landing);
        if (status)
            return status;
        measure_carving(layer, &problem, landing);
        mapping.landings[axis] = landing;
        mapping.is_in_turn = problem.before;
        distortion = sc_maxf(distortion, shot->price.distortion);
    }
    const float likeness = mapping.scales[0] / mapping.scales[1];
    layer->distortion =
        sc_seeks_subject(context) ? 1 - (1 - distortion) * sc_minf(likeness, 1 / likeness) : 0;
    carver->mapping = mapping;
    return SC_OK;
}
