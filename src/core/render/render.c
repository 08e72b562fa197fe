#include "core/render/render.h"

#include "core/picture_pool.h"

/* Replaces *current by the result of a step, or without one of the pass's own seams. */
static int advance(struct sc_worker *worker, const sc_picture **current, sc_picture **owned,
                   struct sc_pass pass, const struct sc_step *step)
{
    sc_picture shape = **current, *next;
    int *length = pass.axis == SC_AXIS_WIDTH ? &shape.width : &shape.height;
    *length = !step                  ? *length - pass.seams
              : step->selection.kept ? step->selection.width
                                     : step->mesh.width;
    if (sc_picture_pool_take(worker->context->pictures, &next, &shape))
        return sc_fail(worker->context, SC_ENOMEM, "no memory for a %dx%d picture", shape.width,
                       shape.height);
    pass.source = *current;
    pass.target = next;
    int status;
    if (!step) {
        status = sc_worker_carve(worker, &pass);
    } else if (step->selection.kept) {
        status = sc_worker_select(worker, &pass, &step->selection);
    } else {
        struct sc_mesh mesh = step->mesh;
        mesh.weighs_alpha = !sc_picture_is_opaque(*current);
        status = sc_worker_resample(worker, &pass, &mesh);
    }
    sc_picture_free(*owned);
    *current = *owned = next;
    return status;
}

int sc_chain_step(struct sc_chain *chain, struct sc_step step)
{
    chain->steps[chain->step_count++] = step;
    struct sc_pass pass = {.axis = step.axis};
    int status = advance(chain->worker, &chain->picture, &chain->owned_picture, pass, &step);
    pass.on_cpu = true;
    if (!status && chain->mask)
        status = advance(chain->worker, &chain->mask, &chain->owned_mask, pass, &step);
    return status;
}

int sc_chain_warp(struct sc_chain *chain, enum sc_axis axis, const struct sc_warp *warp,
                  struct sc_finish finish)
{
    int carved = sc_ramped(warp->source_width, warp->width, finish.ramp);
    bool carves = finish.ramp && warp->width != warp->source_width;
    if (!carves && finish.width == warp->source_width)
        return SC_OK;
    struct sc_step step = {.axis = axis, .carved = warp->grid.columns > 1 ? carved : 0};
    if (sc_mesh_from_warp(&step.mesh, sc_chain_memory(chain), warp,
                          sc_rows_along(chain->picture, axis), finish))
        return sc_no_memory(chain->worker->context);
    return sc_chain_step(chain, step);
}

int sc_chain_carve(struct sc_chain *chain, struct sc_pass pass)
{
    return advance(chain->worker, &chain->picture, &chain->owned_picture, pass, NULL);
}

int sc_chain_end(struct sc_chain *chain, sc_picture **out, int status)
{
    struct sc_context *context = chain->worker->context;
    sc_picture_free(chain->owned_mask);
    *out = chain->owned_picture;
    if (status) {
        sc_picture_free(*out);
        *out = NULL;
    } else if (!*out) {
        if (sc_picture_pool_take(context->pictures, out, chain->picture))
            return sc_no_memory(context);
        sc_picture_copy(*out, chain->picture);
    }
    return status;
}
