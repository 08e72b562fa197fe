#include "core/render.h"

#include "core/classic.h"
#include "core/squeeze.h"
#include "core/views.h"
#include "core/whole_seams.h"

/* Too large for a thread's stack, and mostly never touched. */
struct desk {
    struct sc_warp even;
    struct sc_sketch sketch;
    struct sc_plan plan;
    struct sc_stakes stakes[2];
};

/* Straight seams cannot pass a protected region that bent ones may. If those cannot either, the
 * warp squeezes it along with the rest. */
static int squeeze_axis(struct sc_chain *chain, const struct sc_work *work, struct desk *desk,
                        const struct sc_warp *warp, struct sc_seam_wish wish, int scaled)
{
    struct sc_context *context = chain->worker->context;
    struct sc_finish finish = {sc_work_locks(work, &context->remains, wish.axis), work->ramp,
                               scaled};
    if (warp->width == warp->source_width) {
        finish.locks = NULL;
    } else if (finish.locks && !sc_locks_have_room(finish.locks, warp->width)) {
        finish.locks = NULL;
        wish.length = sc_ramped(warp->source_width, warp->width, work->ramp);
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

static int squeeze(struct sc_chain *chain, const struct sc_work *work, struct desk *desk,
                   const struct sc_plan *plan, const sc_size *size)
{
    const int scaled[2] = {size->scaled_width, size->scaled_height};
    enum sc_axis first = plan->first;
    /* Straight warps commute. Only width needs transposing, so it gets the smaller picture. */
    if (plan->warps[0].grid.rows == 1 && plan->warps[1].grid.rows == 1)
        first = size->scaled_height < chain->picture->height ? SC_AXIS_HEIGHT : SC_AXIS_WIDTH;
    enum sc_axis second = sc_other_axis(first);
    struct sc_seam_wish wish = {.axis = first};
    int status = squeeze_axis(chain, work, desk, &plan->warps[first], wish, scaled[first]);
    wish = (struct sc_seam_wish){.axis = second,
                                 .after = chain->owned_picture ? plan->warps[first].width : 0};
    return status ? status
                  : squeeze_axis(chain, work, desk, &plan->warps[second], wish, scaled[second]);
}

static int plan_alone(struct sc_worker *worker, struct desk *desk, const sc_size *size)
{
    const struct sc_sketch *sketch = &desk->sketch;
    int64_t start = sc_clock_ns(), searched = worker->stats->search_ns;
    int status = sc_plan_in_cheaper_order(worker, &desk->plan, desk->stakes,
                                          &(struct sc_brief){size, &sketch, 1, false});
    worker->stats->search_ns = searched + sc_clock_ns() - start;
    return status;
}

/* Without a sketch it is the classic look, and without plans each is made as it is needed. */
static int render_size(struct sc_worker *worker, struct sc_work *work, struct desk *desk, int index,
                       const struct sc_sketch *sketch, const struct sc_plan *plans)
{
    const struct sc_context *context = worker->context;
    const sc_size *size = &context->sizes[index];
    struct sc_chain chain = {worker, &work->findings, sc_work_picture(work), .guide = work->guide};
    if (context->removed_seams)
        chain.steps[chain.step_count++] = sc_removal_step(context, &work->findings);
    int status = sketch && !plans ? plan_alone(worker, desk, size) : SC_OK;
    if (!status)
        status = sketch ? squeeze(&chain, work, desk, plans ? &plans[index] : &desk->plan, size)
                        : sc_carve_classically(&chain, work, index, &desk->even);
    if (!status && !index && context->params.views)
        status = sc_draw_views(&chain, work, sketch);
    return sc_chain_end(&chain, &work->pictures[index], status);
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

int sc_render(struct sc_worker *worker, struct sc_work *work, const struct sc_sketch *sketch,
              const struct sc_plan *plans)
{
    struct sc_context *context = worker->context;
    struct desk *desk = sc_buffer_reserve(&worker->plans, sizeof *desk);
    if (!desk)
        return sc_no_memory(context);
    int status = SC_OK;
    if (!sketch && context->params.look != SC_LOOK_CLASSIC) {
        desk->sketch.has_claims = true;
        status = needs_planning(context) ? sc_work_sketch(worker, work, &desk->sketch) : SC_OK;
        sketch = &desk->sketch;
    }
    if (!status && sketch)
        status = sc_progress(context, 500);
    for (int i = 0; i < context->size_count && !status; i++)
        status = render_size(worker, work, desk, i, sketch, plans);
    if (!status)
        status = sc_work_conclude(context, work);
    return status ? status : sc_progress(context, 1000);
}
