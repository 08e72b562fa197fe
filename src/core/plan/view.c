/* A view is found by its zoom: at 1 the result shows as many of the source's pixels as its carved
 * size has, and at 2 twice as many each way. */
#include "core/plan/view.h"

#include <math.h>

#include "core/plan/weights.h"

struct sc_view_goal sc_full_view(const struct sc_context *context, int size_index)
{
    const struct sc_goal *goals = context->method.goals[size_index];
    const sc_size *size = &context->sizes[size_index];
    return (struct sc_view_goal){{goals[0], goals[1]},
                                 .length = {size->scaled_width, size->scaled_height}};
}

static struct sc_area main_area(const struct sc_scene *scene, float room)
{
    struct sc_area area = {0};
    SC_FOR_EACH_OBJECT (own, &scene->objects)
        if (own->is_main)
            area = sc_hull(area, sc_with_room(own, room));
    return area;
}

struct sc_area sc_needed_area(const struct sc_scene *scene, float room)
{
    return sc_hull(sc_overlap(main_area(scene, room), sc_area_of(scene->borders.picture)),
                   scene->protected_area);
}

static bool has_main_face(const struct sc_scene *scene)
{
    SC_FOR_EACH_OBJECT (own, &scene->objects)
        if (own->is_main && own->kind == SC_OBJECT_FACE)
            return true;
    return false;
}

/* Head and shoulders for faces, and an even border round anything else. */
static struct sc_area close_area(const struct sc_scene *scene, const float source[2])
{
    const bool has_face = has_main_face(scene);
    struct sc_area area = sc_hull(main_area(scene, has_face ? 1 : 0), scene->protected_area);
    float height = 0;
    SC_FOR_EACH_OBJECT (own, &scene->objects)
        if (own->is_main && own->kind == SC_OBJECT_FACE)
            height = sc_maxf(height, sc_extent(sc_area_of(own->edges), 1));
    const float border = sc_weights.view.close_border *
                         sc_maxf(sc_extent(area, 0) * source[0], sc_extent(area, 1) * source[1]);
    area = sc_grown(area, border / source[0], border / source[1]);
    area.at[1][1] += sc_weights.view.shoulders * height;
    return area;
}

struct framing {
    float source[2], carved[2]; /* lengths in pixels */
    struct sc_area picture, needed;
};

static float zoom_along(const struct framing *framing, struct sc_area area, int axis)
{
    return sc_extent(area, axis) * framing->source[axis] / framing->carved[axis];
}

static float zoom_to_hold(const struct framing *framing, struct sc_area area)
{
    return sc_maxf(zoom_along(framing, area, 0), zoom_along(framing, area, 1));
}

/* Whether margins on `axis` can extend the border unseen: both ends are plain, or three sides. */
static bool can_extend_border(const struct sc_borders *borders, int axis)
{
    const uint8_t(*plain)[2] = borders->is_plain;
    return plain[0][axis] + plain[1][axis] == 2 ||
           (plain[0][axis] + plain[1][axis] == 1 && plain[0][!axis] && plain[1][!axis]);
}

/* A thin margin looks worse than a wide one, so the room round the objects is given up to avoid it.
 * Failing that, the margin is widened. */
static float choose_zoom(const struct framing *framing, const struct sc_scene *scene, float filling)
{
    const float whole = zoom_to_hold(framing, framing->picture);
    const float zoom = zoom_to_hold(framing, framing->needed);
    const int short_axis = zoom_along(framing, framing->picture, 1) == filling;
    if (zoom <= filling || can_extend_border(&scene->borders, short_axis))
        return sc_maxf(zoom, filling);
    if (zoom_to_hold(framing, sc_needed_area(scene, sc_weights.view.least_room)) <= filling)
        return filling;
    return sc_minf(sc_maxf(zoom, filling / (1 - sc_weights.view.thinnest_margin)), whole);
}

/* Fills in one axis of a view. `centres` puts the needed area in the window's middle, where
 * otherwise the cost places it. */
static void lay_axis(struct sc_view_goal *view, const struct framing *framing, int axis, float zoom,
                     bool centres)
{
    const float source = framing->source[axis], canvas = zoom * framing->carved[axis];
    const float shown = sc_minf(canvas, sc_extent(framing->picture, axis) * source);
    const int pixels = sc_clamp((int)(shown + 0.5f), 1, (int)source);
    const float span = (float)pixels / source;
    float low = framing->picture.at[0][axis], high = framing->picture.at[1][axis];
    if (sc_size_of(framing->needed) > 0 &&
        (centres || sc_extent(framing->needed, axis) <= span + 1 / source)) {
        const float slack = centres ? 0 : sc_maxf(span - sc_extent(framing->needed, axis), 0) / 2;
        const float first = sc_middle(framing->needed, axis) - span / 2, last = high - span;
        high = sc_clampf(first + slack, low, last) + span;
        low = sc_clampf(first - slack, low, last);
    }
    view->goals[axis] = (struct sc_goal){pixels, pixels, .may_trim = pixels < (int)source,
                                         .bounds = {sc_maxf(low, 0), high}};
    /* A margin of a pixel or two is an error of rounding. */
    const int total = view->length[axis], length = (int)((float)total * shown / canvas + 0.5f);
    if (total - length > 2)
        view->length[axis] = sc_max(length, 1);
}

static void place(struct sc_view_goal *view, const sc_size *size, const struct sc_borders *borders)
{
    const int totals[2] = {size->scaled_width, size->scaled_height};
    view->is_plain = true;
    for (int axis = 0; axis < 2; axis++)
        view->is_plain &= view->length[axis] == totals[axis] || can_extend_border(borders, axis);
    for (int axis = 0; axis < 2; axis++) {
        const int spare = totals[axis] - view->length[axis];
        view->first[axis] = (spare + 2) / 4 * 2;
        if (view->is_plain && !borders->is_plain[0][axis]) {
            view->first[axis] = 0;
        } else if (view->is_plain && !borders->is_plain[1][axis]) {
            view->first[axis] = spare / 2 * 2;
            view->length[axis] = totals[axis] - view->first[axis];
        }
    }
}

struct sc_view_goal sc_even_view(const struct sc_context *context, const sc_size *size,
                                 const struct sc_scene *scene)
{
    const struct sc_method_settings *method = &context->method;
    const bool fits = method->named == SC_METHOD_FIT;
    struct framing framing = {{(float)context->remains.width, (float)context->remains.height},
                              {(float)size->width, (float)size->height},
                              method->fills_slot ? sc_area_of(scene->borders.picture)
                                                 : SC_WHOLE_AREA,
                              sc_needed_area(scene, 1)};
    framing.picture = sc_hull(framing.picture, scene->protected_area);
    const bool grows = size->width > context->shape.width || size->height > context->shape.height;
    const bool zooms = method->zooms && sc_size_of(framing.needed) > 0;
    const float filling =
        sc_minf(zoom_along(&framing, framing.picture, 0), zoom_along(&framing, framing.picture, 1));
    float zoom = filling;
    if (zooms) {
        const struct framing wide = framing;
        framing.needed = close_area(scene, framing.source);
        const bool is_free = can_extend_border(&scene->borders, 0) &&
                             can_extend_border(&scene->borders, 1) && !has_main_face(scene);
        zoom = sc_maxf(zoom_to_hold(&framing, framing.needed), sc_weights.view.closest * filling);
        if (zoom > filling && !(method->may_leave_margins && is_free))
            zoom = method->may_leave_margins ? choose_zoom(&wide, scene, filling) : filling;
    } else if (fits || (grows && method->may_leave_margins)) {
        zoom = zoom_to_hold(&framing, framing.picture);
    } else if (method->may_leave_margins) {
        zoom = choose_zoom(&framing, scene, filling);
    }
    struct sc_view_goal view = {.length = {size->scaled_width, size->scaled_height}};
    for (int axis = 0; axis < 2; axis++)
        lay_axis(&view, &framing, axis, zoom,
                 zooms || (sc_is_on_plain_ground(&scene->borders) && !has_main_face(scene)));
    place(&view, size, &scene->borders);
    return view;
}
