/* The planners of the default look, which differ only in the candidates that they may choose from.
 */
#include "core/plan/layout.h"
#include "core/plan/shot.h"

/* A video's fault is worth a warning once it has lasted this long. */
#define LASTING SC_SECOND

struct track {
    int64_t faulty_for;
    struct sc_framing framing;
    struct sc_shot shots[2];
};

static struct sc_problem problem_for(const struct sc_context *context, const sc_size *size,
                                     enum sc_axis axis, const struct sc_lookahead *ahead)
{
    int source = sc_length_along(&context->remains, axis),
        width = axis == SC_AXIS_WIDTH ? size->width : size->height;
    /* Unless a method asks, nothing is trimmed from a picture that is enlarged either way. */
    bool grows = size->width > context->shape.width || size->height > context->shape.height;
    return (struct sc_problem){
        .frames = ahead->frames,
        .count = 1,
        .axis = axis,
        .source_width = source,
        .rows = axis == SC_AXIS_WIDTH ? context->remains.height : size->width,
        .carved = source + (int)((int64_t)(width - source) * context->params.amount / 100),
        .width = width,
        .candidates =
            grows && !context->params.method ? SC_CANDIDATE_WARP : context->planner->candidates};
}

static void warn(struct sc_context *context, struct track *track, const struct sc_lookahead *ahead,
                 float severed, float distortion)
{
    /* In a picture that is smaller than the model's input, the subject is only a guess. */
    enum { ICON_PIXELS = 128 * 128 };
    if ((int64_t)context->shape.width * context->shape.height <= ICON_PIXELS &&
        !ahead->frames[0]->is_given)
        return;
    /* Whoever melts a picture, or has part of it scaled, knows. */
    bool cuts = sc_cuts_visibly(severed),
         is_faulty = (cuts || sc_deforms_visibly(distortion)) && !context->deforms_on_purpose;
    track->faulty_for = is_faulty && !ahead->is_alone ? track->faulty_for + ahead->elapsed : 0;
    if (is_faulty && (ahead->is_alone || track->faulty_for >= LASTING))
        sc_warn_of_misfit(context, cuts ? "the subject does not fit this shape, so it is cut"
                                        : "the subject does not fit this shape, so it is deformed");
}

static int lay_out(struct sc_worker *worker, struct sc_layout *layout, const sc_size *size,
                   const struct sc_lookahead *ahead, void *memory)
{
    struct sc_context *context = worker->context;
    struct track *track = memory;
    struct sc_outcome *outcome = &layout->outcome;
    const struct sc_landing *before = NULL;
    float severed = 0, distortion = 0, likeness = 1;
    *outcome = (struct sc_outcome){.window = 1};
    for (enum sc_axis axis = SC_AXIS_WIDTH; axis <= SC_AXIS_HEIGHT; axis++) {
        struct sc_problem problem = problem_for(context, size, axis, ahead);
        struct sc_verdict verdict = {SC_METHOD_WARP, .window = 1};
        int status = SC_OK;
        sc_warp_evenly(&layout->warps[axis], problem.source_width, problem.width);
        layout->seams[axis].span = 0;
        likeness *= axis == SC_AXIS_WIDTH ? (float)problem.width / (float)problem.carved
                                          : (float)problem.carved / (float)problem.width;
        if (problem.carved == problem.source_width)
            continue;
        /* A window that moves shows other rows at each key frame than it does now. */
        problem.before = ahead->is_alone || sc_needs_seams(context) ? before : NULL;
        if (ahead->is_alone) {
            status = sc_frame_axis(worker, layout, &verdict, &problem, &track->framing);
        } else {
            status = sc_follow_shot(worker, layout, &track->shots[axis], problem, ahead,
                                    &track->framing);
            verdict = track->shots[axis].verdict;
        }
        if (status)
            return status;
        before = &track->framing.landings[axis];
        outcome->method =
            outcome->method && outcome->method < verdict.method ? outcome->method : verdict.method;
        outcome->window *= verdict.window;
        severed = sc_maxf(severed, verdict.severed);
        distortion = sc_maxf(distortion, verdict.distortion);
    }
    if (!outcome->method)
        outcome->method =
            context->params.method > SC_METHOD_AUTO ? context->params.method : SC_METHOD_WARP;
    outcome->distortion = 1 - (1 - distortion) * sc_minf(likeness, 1 / likeness);
    warn(context, track, ahead, severed, distortion);
    return SC_OK;
}

#define PLANNER(choice)                                                                            \
    {                                                                                              \
        .detectors = SC_DETECT_SUBJECT, .blends_joins = true, .candidates = (choice),              \
        .lay_out = lay_out, .track_size = sizeof(struct track), .plan = sc_follow_layout           \
    }

const struct sc_planner sc_planner_auto =
    PLANNER(SC_CANDIDATE_CROP | SC_CANDIDATE_WARP | SC_CANDIDATE_SEAMS);
const struct sc_planner sc_planner_seams = PLANNER(SC_CANDIDATE_SEAMS);
const struct sc_planner sc_planner_warp = PLANNER(SC_CANDIDATE_WARP);
const struct sc_planner sc_planner_crop = PLANNER(SC_CANDIDATE_CROP);
