#include "core/render/render.h"

#include "core/picture_pool.h"

static void trim(struct sc_canvas *canvas, const struct sc_step *step, const sc_picture *shape)
{
    int first = step->window.first, x = step->axis == SC_AXIS_WIDTH ? first : 0;
    canvas->place.left += x;
    canvas->place.top += first - x;
    canvas->picture = shape->plane[0] ? sc_picture_part(&canvas->picture, x, first - x,
                                                        shape->width, shape->height)
                                      : *shape;
}

/* Whether a step's result may stay on a device: only later steps read it, and it has no alpha. */
static bool is_intermediate(const struct sc_canvas *canvas, const struct sc_geometry *geometry)
{
    for (int i = canvas->steps_done; i < geometry->step_count; i++)
        if (geometry->steps[i].kind != SC_STEP_TRIM)
            return !(canvas->picture.flags & SC_ALPHA);
    return false;
}

/* Replaces canvas->owned without freeing it. A picture that stays on a device has no planes. */
static int apply_next_step(struct sc_worker *worker, struct sc_canvas *canvas,
                           const struct sc_geometry *geometry)
{
    const struct sc_step *step = &geometry->steps[canvas->steps_done++];
    sc_picture shape = canvas->picture, *next = NULL;
    sc_resize_shape(&shape, step);
    if (step->kind == SC_STEP_TRIM) {
        trim(canvas, step, &shape);
        return SC_OK;
    }
    int stays =
        !canvas->on_cpu && is_intermediate(canvas, geometry) ? sc_worker_is_on_device(worker) : 0;
    if (stays < 0)
        return stays;
    sc_picture_lay_out(&shape, NULL);
    if (!stays && sc_picture_pool_take(worker->context->pictures, &next, &shape))
        return sc_fail(worker->context, SC_ENOMEM, "no memory for a %dx%d picture", shape.width,
                       shape.height);
    struct sc_place place = {0};
    struct sc_pass pass = step->carve;
    pass.source = &canvas->picture;
    pass.place = canvas->place;
    pass.target = next ? next : &shape;
    pass.target_place = &place;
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
    if (status) {
        sc_picture_free(next);
        return status;
    }
    canvas->owned = next;
    canvas->picture = *pass.target;
    canvas->place = place;
    return SC_OK;
}

/* The canvas moves on only to pictures that the host has, so that a device may fail at any step. */
int sc_render(struct sc_worker *worker, struct sc_canvas *canvas,
              const struct sc_geometry *geometry)
{
    for (struct sc_canvas ahead = *canvas; ahead.steps_done < geometry->step_count;) {
        int status = apply_next_step(worker, &ahead, geometry);
        if (status == SC_ERESTART) {
            ahead = *canvas;
        } else if (status) {
            return status;
        } else if (ahead.picture.plane[0]) {
            if (canvas->owned != ahead.owned)
                sc_picture_free(canvas->owned);
            *canvas = ahead;
        }
    }
    return SC_OK;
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
