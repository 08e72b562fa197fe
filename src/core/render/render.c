#include "core/render/render.h"

#include "core/picture_pool.h"

static int apply_step(struct sc_worker *worker, struct sc_canvas *canvas,
                      const struct sc_step *step)
{
    sc_picture shape = canvas->picture, *next;
    int *length = step->axis == SC_AXIS_WIDTH ? &shape.width : &shape.height;
    *length = sc_length_after(step, *length);
    if (step->kind == SC_STEP_TRIM) {
        int first = step->window.first, x = step->axis == SC_AXIS_WIDTH ? first : 0;
        canvas->picture =
            sc_picture_part(&canvas->picture, x, first - x, shape.width, shape.height);
        return SC_OK;
    }
    if (sc_picture_pool_take(worker->context->pictures, &next, &shape))
        return sc_fail(worker->context, SC_ENOMEM, "no memory for a %dx%d picture", shape.width,
                       shape.height);
    struct sc_pass pass = step->carve;
    pass.source = &canvas->picture;
    pass.target = next;
    pass.axis = step->axis;
    pass.on_cpu = canvas->on_cpu;
    int status;
    if (step->kind == SC_STEP_CARVE) {
        status = sc_worker_carve(worker, &pass);
    } else if (step->kind == SC_STEP_SELECT) {
        status = sc_worker_select(worker, &pass, &step->selection);
    } else {
        struct sc_mesh mesh = step->mesh;
        mesh.weighs_alpha = !sc_picture_is_opaque(pass.source);
        status = sc_worker_resample(worker, &pass, &mesh);
    }
    sc_picture_free(canvas->owned);
    canvas->owned = next;
    canvas->picture = *next;
    return status;
}

int sc_render(struct sc_worker *worker, struct sc_canvas *canvas,
              const struct sc_geometry *geometry)
{
    int status = SC_OK;
    while (!status && canvas->steps_done < geometry->step_count)
        status = apply_step(worker, canvas, &geometry->steps[canvas->steps_done++]);
    return status;
}

int sc_render_result(struct sc_worker *worker, struct sc_canvas *canvas,
                     const struct sc_geometry *geometry, sc_picture **out)
{
    int status = sc_render(worker, canvas, geometry);
    if (status)
        return status;
    const sc_picture *shown = &canvas->picture;
    if (!canvas->owned || canvas->owned->width != shown->width ||
        canvas->owned->height != shown->height) {
        sc_picture *copy;
        if (sc_picture_pool_take(worker->context->pictures, &copy, shown))
            return sc_no_memory(worker->context);
        sc_picture_copy(copy, shown);
        sc_picture_free(canvas->owned);
        canvas->owned = copy;
    }
    *out = canvas->owned;
    *canvas = (struct sc_canvas){0};
    return SC_OK;
}

void sc_canvas_clear(struct sc_canvas *canvas)
{
    sc_picture_free(canvas->owned);
    *canvas = (struct sc_canvas){0};
}
