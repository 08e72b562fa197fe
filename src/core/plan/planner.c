#include "core/plan/planner.h"

#include "core/plan/tracker.h"
#include "core/plan/weights.h"

/* In a picture that is smaller than the model's input, the subject is only a guess. */
#define ICON_PIXELS (128 * 128)

struct sc_track {
    int64_t faulty_for;
    struct sc_shot shots[2];
    struct sc_landing landings[2];
};

size_t sc_track_size(void)
{
    return sizeof(struct sc_track);
}

static void warn_of_misfit(struct sc_context *context, struct sc_track *track,
                           const struct sc_lookahead *ahead, struct sc_price worst)
{
    const bool is_guess = (int64_t)context->shape.width * context->shape.height <= ICON_PIXELS &&
                          !ahead->frames[0]->is_given;
    if (is_guess || context->method.deforms_on_purpose || !sc_seeks_subject(context))
        return;
    const bool cuts = worst.severed > sc_weights.kinds[SC_THING_SUBJECT].value / 4;
    const bool is_faulty = cuts || worst.distortion > 0.75f * sc_weights.subject.visible_change;
    track->faulty_for = is_faulty && !ahead->is_alone ? track->faulty_for + ahead->elapsed : 0;
    if (is_faulty && (ahead->is_alone || track->faulty_for >= sc_weights.video.lasting))
        sc_warn_of_misfit(context, cuts ? "the subject does not fit this shape, so it is cut"
                                        : "the subject does not fit this shape, so it is deformed");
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
}

int sc_plan_layer(struct sc_worker *worker, struct sc_layer *layer, int size_index,
                  const struct sc_lookahead *ahead, struct sc_track *track)
{
    struct sc_context *context = worker->context;
    const struct sc_goal *goals = context->method.goals[size_index];
    struct sc_workspace *space = sc_buffer_reserve(&worker->workspace, sizeof *space);
    if (!space)
        return sc_no_memory(context);
    struct sc_price worst = {0};
    float likeness = 1;
    for (enum sc_axis axis = SC_AXIS_WIDTH; axis <= SC_AXIS_HEIGHT; axis++) {
        struct sc_carving *carving = &layer->carvings[axis];
        struct sc_problem problem = {.axis = axis,
                                     .source_width = sc_length_along(&context->remains, axis),
                                     .rows = axis == SC_AXIS_WIDTH ? context->remains.height
                                                                   : goals[SC_AXIS_WIDTH].length,
                                     .goal = goals[axis]};
        const float stretch = (float)problem.goal.length / (float)problem.goal.carved;
        likeness *= axis == SC_AXIS_WIDTH ? stretch : 1 / stretch;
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
        worst.severed = sc_maxf(worst.severed, shot->price.severed);
        worst.distortion = sc_maxf(worst.distortion, shot->price.distortion);
    }
    layer->distortion = sc_seeks_subject(context)
                            ? 1 - (1 - worst.distortion) * sc_minf(likeness, 1 / likeness)
                            : 0;
    warn_of_misfit(context, track, ahead, worst);
    return SC_OK;
}
