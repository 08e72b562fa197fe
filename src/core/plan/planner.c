#include "core/plan/planner.h"

#include "core/plan/classic.h"
#include "core/plan/squeeze.h"
#include "core/plan/whole_seams.h"
#include "core/render/views.h"

/* Too large for a thread's stack, and mostly never touched. */
struct desk {
    struct sc_warp even;
    struct sc_analysis analysis;
    struct sc_plan plan;
    struct sc_cost_map cost_map[2];
};

/* Straight seams cannot pass a protected region that bent ones may. If those cannot either, the
 * warp squeezes it along with the rest. */
static int squeeze_axis(struct sc_chain *chain, const struct sc_frame_state *state,
                        struct desk *desk, const struct sc_warp *warp, struct sc_seam_wish wish,
                        int scaled)
{
    struct sc_context *context = chain->worker->context;
    struct sc_finish finish = {sc_frame_locks(state, &context->remains, wish.axis), state->ramp,
                               scaled};
    if (warp->width == warp->source_width) {
        finish.locks = NULL;
    } else if (finish.locks && !sc_locks_have_room(finish.locks, warp->width)) {
        finish.locks = NULL;
        wish.length = sc_ramped(warp->source_width, warp->width, state->ramp);
        wish.all_or_nothing = true;
        int status = sc_carve_whole_seams(chain, wish);
        if (status)
            return status;
        if (sc_length_along(chain->picture, wish.axis) == wish.length) {
            sc_warp_evenly(&desk->even, wish.length, wish.length);
            warp = &desk->even;
        } else {
            sc_warn_of_no_room(context);
        }
    }
    return sc_chain_warp(chain, wish.axis, warp, finish);
}

static int squeeze(struct sc_chain *chain, const struct sc_frame_state *state, struct desk *desk,
                   const struct sc_plan *plan, const sc_size *size)
{
    const int scaled[2] = {size->scaled_width, size->scaled_height};
    enum sc_axis first = plan->first;
    /* Straight warps commute. Only width needs transposing, so it gets the smaller picture. */
    if (plan->warps[0].grid.rows == 1 && plan->warps[1].grid.rows == 1)
        first = size->scaled_height < chain->picture->height ? SC_AXIS_HEIGHT : SC_AXIS_WIDTH;
    enum sc_axis second = sc_other_axis(first);
    struct sc_seam_wish wish = {.axis = first};
    int status = squeeze_axis(chain, state, desk, &plan->warps[first], wish, scaled[first]);
    wish = (struct sc_seam_wish){.axis = second,
                                 .after = chain->owned_picture ? plan->warps[first].width : 0};
    return status ? status
                  : squeeze_axis(chain, state, desk, &plan->warps[second], wish, scaled[second]);
}

static int plan_alone(struct sc_worker *worker, struct desk *desk, const sc_size *size)
{
    const struct sc_analysis *analysis = &desk->analysis;
    int64_t start = sc_clock_ns(), searched = worker->stats->search_ns;
    int status = sc_plan_in_cheaper_order(worker, &desk->plan, desk->cost_map,
                                          &(struct sc_brief){size, &analysis, 1, false});
    worker->stats->search_ns = searched + sc_clock_ns() - start;
    return status;
}

/* Without an analysis it is the classic look, and without plans each is made as it is needed. */
static int render_size(struct sc_worker *worker, struct sc_frame_state *state, struct desk *desk,
                       int index, const struct sc_analysis *analysis, const struct sc_plan *plans)
{
    const struct sc_context *context = worker->context;
    const sc_size *size = &context->sizes[index];
    struct sc_chain chain = {worker, &state->saved, sc_frame_picture(state), .mask = state->mask};
    if (context->removed_seams)
        chain.steps[chain.step_count++] = sc_removal_step(context, &state->saved);
    int status = analysis && !plans ? plan_alone(worker, desk, size) : SC_OK;
    if (!status)
        status = analysis ? squeeze(&chain, state, desk, plans ? &plans[index] : &desk->plan, size)
                          : sc_carve_classically(&chain, state, index, &desk->even);
    if (!status && !index && context->params.views)
        status = sc_draw_views(&chain, state, analysis);
    return sc_chain_end(&chain, &state->pictures[index], status);
}

/* Not so when a removal alone has given every size. */
static bool needs_planning(const struct sc_context *context)
{
    for (int i = 0; i < context->size_count; i++)
        if (context->sizes[i].width != context->remains.width ||
            context->sizes[i].height != context->remains.height)
            return true;
    return context->params.saves_maps || context->params.views;
}

int sc_render(struct sc_worker *worker, struct sc_frame_state *state,
              const struct sc_analysis *analysis, const struct sc_plan *plans)
{
    struct sc_context *context = worker->context;
    struct desk *desk = sc_buffer_reserve(&worker->plans, sizeof *desk);
    if (!desk)
        return sc_no_memory(context);
    int status = SC_OK;
    if (!analysis && context->params.look != SC_LOOK_CLASSIC) {
        desk->analysis.has_constraints = true;
        status = needs_planning(context) ? sc_frame_analyse(worker, state, &desk->analysis) : SC_OK;
        analysis = &desk->analysis;
    }
    if (!status && analysis)
        status = sc_progress(context, 500);
    for (int i = 0; i < context->size_count && !status; i++)
        status = render_size(worker, state, desk, i, analysis, plans);
    if (!status)
        status = sc_frame_conclude(context, state);
    return status ? status : sc_progress(context, 1000);
}
