#include "core/render/render.h"

#include "core/picture_pool.h"

static int apply_step(struct sc_worker *worker, struct sc_canvas *canvas,
                      const struct sc_step *step)
{
    sc_picture shape = canvas->picture, *next;
    int *length = step->axis == SC_AXIS_WIDTH ? &shape.width : &shape.height;
    *length = sc_length_after(step, *length);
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
    struct sc_window window = geometry->window;
    if (!canvas->steps_done &&
        (window.width < canvas->picture.width || window.height < canvas->picture.height))
        canvas->picture =
            sc_picture_part(&canvas->picture, window.x, window.y, window.width, window.height);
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
    if (!canvas->owned) {
        if (sc_picture_pool_take(worker->context->pictures, &canvas->owned, &canvas->picture))
            return sc_no_memory(worker->context);
        sc_picture_copy(canvas->owned, &canvas->picture);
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
