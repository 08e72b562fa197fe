#include "core/render.h"

#include "core/squeeze.h"
#include "core/store.h"
#include "core/views.h"

/* What the classic search pays for each pixel of a face. */
#define FAVOURED_WEIGHT 48
#define PROTECTED_WEIGHT 255

/* A picture on its way through the passes. */
struct chain {
    struct sc_worker *worker;
    const sc_picture *current;
    sc_picture *owned; /* `current`, unless that is still the source */
    struct sc_carving carving;
};

/* Runs a pass that makes the axis `length` long: by `mesh`, or without one by whole seams. */
static int advance(struct chain *chain, struct sc_pass pass, int length, const struct sc_mesh *mesh)
{
    sc_picture shape = *chain->current, *next;
    *(pass.axis == SC_AXIS_WIDTH ? &shape.width : &shape.height) = length;
    if (sc_store_take(chain->worker->context->store, &next, &shape))
        return sc_fail(chain->worker->context, SC_ENOMEM, "no memory for a %dx%d picture",
                       shape.width, shape.height);
    pass.source = chain->current;
    pass.target = next;
    int status = mesh ? sc_worker_resample(chain->worker, &pass, mesh)
                      : sc_worker_carve(chain->worker, &pass);
    sc_picture_free(chain->owned);
    chain->current = chain->owned = next;
    return status;
}

static int advance_by_warp(struct chain *chain, enum sc_axis axis, const struct sc_warp *warp,
                           struct sc_mesh *mesh)
{
    if (warp->width == warp->source_width)
        return SC_OK;
    if (sc_mesh_from_warp(mesh, &chain->worker->meshes[axis], warp,
                          sc_rows_along(chain->current, axis)))
        return sc_no_memory(chain->worker->context);
    mesh->weighs_alpha = !sc_picture_is_opaque(chain->current);
    return advance(chain, (struct sc_pass){.axis = axis}, warp->width, mesh);
}

void sc_result_clear(sc_result *result)
{
    sc_picture_free(result->picture);
    sc_picture_free(result->energy_view);
    sc_picture_free(result->seams_view);
    result->picture = result->energy_view = result->seams_view = NULL;
}

static int finish(struct chain *chain, sc_result *result, const sc_picture *source, int status)
{
    struct sc_context *context = chain->worker->context;
    result->picture = chain->owned;
    if (!status && !result->picture) {
        if (sc_store_take(context->store, &result->picture, source))
            return sc_no_memory(context);
        sc_picture_copy(result->picture, source);
    }
    if (!status && context->params.views)
        status = sc_draw_views(chain->worker, result, source, &chain->carving);
    if (!status)
        status = sc_progress(context, 1000);
    if (status)
        sc_result_clear(result);
    return status;
}

int sc_render_planned(struct sc_worker *worker, sc_result *result, const sc_picture *source,
                      const struct sc_sketch *sketch, const struct sc_warp warps[2])
{
    struct chain chain = {.worker = worker, .current = source, .carving.sketch = sketch};
    int status = sc_progress(worker->context, 500);
    for (enum sc_axis axis = SC_AXIS_WIDTH; axis <= SC_AXIS_HEIGHT && !status; axis++)
        status = advance_by_warp(&chain, axis, &warps[axis], &chain.carving.meshes[axis]);
    return finish(&chain, result, source, status);
}

/* Too large for a thread's stack, and mostly never touched. */
struct plans {
    struct sc_sketch sketches[2];
    struct sc_warp warps[2];
    struct sc_stakes stakes[2];
    uint8_t weights[SC_MOST_CELLS];
};

static int render_squeezed(struct sc_worker *worker, sc_result *result, const sc_picture *source,
                           struct plans *plans)
{
    const struct sc_sketch *sketch = plans->sketches;
    plans->sketches->has_claims = true;
    int status = sc_sketch_picture(worker, plans->sketches, source);
    int64_t start = sc_clock_ns(), searched = worker->stats->search_ns;
    if (!status)
        status = sc_plan_squeeze(worker, plans->warps, plans->stakes, source, &sketch, 1, false);
    worker->stats->search_ns = searched + sc_clock_ns() - start;
    return status ? status : sc_render_planned(worker, result, source, sketch, plans->warps);
}

static int weigh_faces(struct chain *chain, struct sc_plane *weights, struct sc_sketch *sketch,
                       uint8_t *memory)
{
    static const uint8_t by_claim[] = {
        [SC_CLAIM_EQUAL] = FAVOURED_WEIGHT, [SC_CLAIM_FIRST] = PROTECTED_WEIGHT};
    sketch->has_claims = true;
    int status = sc_sketch_picture(chain->worker, sketch, chain->current);
    if (status)
        return status;
    *weights = sc_byte_plane(memory, sketch->grid.columns, sketch->grid.rows);
    for (int i = 0; i < sc_cell_count(sketch->grid); i++)
        memory[i] = by_claim[sketch->claim[i]];
    if (!chain->owned)
        chain->carving.sketch = sketch;
    return SC_OK;
}

static int remove_seams(struct chain *chain, struct sc_pass pass, struct plans *plans)
{
    struct sc_worker *worker = chain->worker;
    const sc_params *params = &worker->context->params;
    struct sc_plane weights;
    if (params->faces != SC_FACES_IGNORE) {
        int status = weigh_faces(chain, &weights, &plans->sketches[pass.axis], plans->weights);
        if (status)
            return status;
        pass.weights = &weights;
    }
    struct sc_order order = {sc_length_along(chain->current, pass.axis),
                             sc_rows_along(chain->current, pass.axis), pass.seams, NULL};
    if (params->views & SC_VIEW_SEAMS) {
        pass.pieces = order.pieces =
            sc_buffer_reserve(&worker->orders[pass.axis], sc_order_size(order.height, order.seams));
        if (!order.pieces)
            return sc_no_memory(worker->context);
        chain->carving.orders[pass.axis] = order;
    }
    return advance(chain, pass, order.width - pass.seams, NULL);
}

static int render_classic(struct sc_worker *worker, sc_result *result, const sc_picture *source,
                          struct plans *plans)
{
    const sc_params *params = &worker->context->params;
    const int lengths[2] = {params->width, params->height};
    int seams[2], status = SC_OK;
    for (enum sc_axis axis = SC_AXIS_WIDTH; axis <= SC_AXIS_HEIGHT; axis++)
        seams[axis] = ((sc_length_along(source, axis) - lengths[axis]) * params->amount + 50) / 100;

    struct chain chain = {.worker = worker, .current = source};
    const int progress[3] = {0, 1000 * seams[0] / sc_max(seams[0] + seams[1], 1), 1000};
    for (enum sc_axis axis = SC_AXIS_WIDTH; axis <= SC_AXIS_HEIGHT && !status; axis++) {
        struct sc_pass pass = {.axis = axis,
                               .seams = seams[axis],
                               .progress_from = progress[axis],
                               .progress_to = progress[axis + 1]};
        if (pass.seams)
            status = remove_seams(&chain, pass, plans);
    }
    for (enum sc_axis axis = SC_AXIS_WIDTH; axis <= SC_AXIS_HEIGHT && !status; axis++) {
        struct sc_mesh mesh;
        sc_warp_evenly(plans->warps, sc_length_along(chain.current, axis), lengths[axis]);
        status = advance_by_warp(&chain, axis, plans->warps, &mesh);
    }
    return finish(&chain, result, source, status);
}

int sc_render_alone(struct sc_worker *worker, sc_result *result, const sc_picture *source)
{
    struct plans *plans = sc_buffer_reserve(&worker->plans, sizeof *plans);
    if (!plans)
        return sc_no_memory(worker->context);
    return worker->context->params.look == SC_LOOK_CLASSIC
               ? render_classic(worker, result, source, plans)
               : render_squeezed(worker, result, source, plans);
}
