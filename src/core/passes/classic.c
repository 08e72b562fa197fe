/* The classic look: whole seams for width, then for height, then a plain scale. */
#include "core/analyse/masks.h"
#include "core/passes/warp_mesh.h"
#include "core/passes/whole_seams.h"

/* The lengths that each axis goes through. */
struct route {
    int start[2];  /* after any scaling that comes first */
    int seamed[2]; /* after the share that is done by seams */
    int carved[2], scaled[2];
};

static struct route route_to(const struct sc_context *context, const sc_size *size, int ramp)
{
    const sc_picture *shape = &context->remains;
    struct route route = {.start = {shape->width, shape->height},
                          .carved = {size->width, size->height},
                          .scaled = {size->scaled_width, size->scaled_height}};
    /* Seams are sought at the smaller of the two resolutions. */
    bool scales_first = size->scaled_width < size->width && size->scaled_height < size->height &&
                        (size->scaled_width != context->shape.width ||
                         size->scaled_height != context->shape.height);
    for (int axis = 0; axis < 2; axis++) {
        int *start = &route.start[axis], *carved = &route.carved[axis];
        if (scales_first) {
            *start =
                sc_max((int)(((int64_t)*start * route.scaled[axis] + *carved / 2) / *carved), 1);
            *carved = route.scaled[axis];
        }
        *carved = sc_ramped(*start, *carved, ramp);
        int change = (abs(*carved - *start) * context->method.amount + 50) / 100;
        route.seamed[axis] = *carved < *start ? *start - change : *start + change;
    }
    return route;
}

/* Returns the most seams that any size needs from the same picture, so one search serves all. */
static int max_seams(const struct sc_context *context, const struct route *own, enum sc_axis axis,
                     int ramp)
{
    int most = 0;
    for (int i = 0; i < context->size_count; i++) {
        struct route other = route_to(context, &context->sizes[i], ramp);
        if (other.start[0] == own->start[0] && other.start[1] == own->start[1] &&
            (axis == SC_AXIS_WIDTH || other.seamed[0] == own->seamed[0]))
            most = sc_max(most, sc_seams_between(other.start[axis], other.seamed[axis]));
    }
    return most;
}

/* What seams have left undone is spread evenly, but around protected pixels if there is room. */
static int scale_the_rest(struct sc_draft *draft, const struct route *route)
{
    const sc_picture seamed = draft->geometry.shape;
    bool is_short = seamed.width != route->carved[0] || seamed.height != route->carved[1];
    int status = SC_OK;
    if (is_short && sc_draft_mask(draft) && !(status = sc_draft_catch_up(draft)))
        status = sc_find_locks(draft->worker, draft->saved, sc_draft_mask(draft));
    for (enum sc_axis axis = SC_AXIS_WIDTH; axis <= SC_AXIS_HEIGHT && !status; axis++) {
        struct sc_finish finish = {sc_saved_locks(draft->saved, &seamed, axis), SC_RAMP_FULL,
                                   route->scaled[axis]};
        if (finish.locks && !sc_locks_have_room(finish.locks, route->carved[axis])) {
            sc_warn_of_no_room(draft->worker->context);
            finish.locks = NULL;
        }
        status = sc_draft_scale(draft, axis, route->carved[axis], finish);
    }
    return status;
}

int sc_carve_classically(struct sc_draft *draft)
{
    const struct sc_context *context = draft->worker->context;
    const struct route route = route_to(context, sc_draft_size(draft), draft->ramp);
    int seams[2], status = SC_OK;
    for (enum sc_axis axis = SC_AXIS_WIDTH; axis <= SC_AXIS_HEIGHT && !status; axis++) {
        seams[axis] = max_seams(context, &route, axis, draft->ramp);
        status = sc_draft_scale(draft, axis, route.start[axis],
                                (struct sc_finish){NULL, SC_RAMP_FULL, route.start[axis]});
    }
    if (status)
        return status;
    /* Only the first size reports progress, because the others mostly reuse its searches. */
    int span = draft->size_index ? 0 : 1000;
    const int progress[3] = {0, span * seams[0] / sc_max(seams[0] + seams[1], 1), span};
    for (enum sc_axis axis = SC_AXIS_WIDTH; axis <= SC_AXIS_HEIGHT && !status; axis++) {
        bool follows = axis == SC_AXIS_HEIGHT && draft->geometry.shape.width != route.start[0];
        status =
            sc_draft_whole_seams(draft, (struct sc_seam_goal){.axis = axis,
                                                              .length = route.seamed[axis],
                                                              .max_seams = seams[axis],
                                                              .after = follows ? route.start[0] : 0,
                                                              .progress_from = progress[axis],
                                                              .progress_to = progress[axis + 1]});
    }
    return status ? status : scale_the_rest(draft, &route);
}
