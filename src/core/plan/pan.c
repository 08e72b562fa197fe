/* Moves each pane's window, one axis at a time, to keep its objects whole and well placed. */
#include "core/plan/layout.h"

#define PAN (sc_weights.pan)

/* One axis of one pane, and the places that its window can take. */
struct range {
    const struct sc_lookahead *ahead;
    const struct sc_layout_plan *layout;
    int pane;
    enum sc_axis axis;
    int source, span;      /* lengths in pixels */
    int first, last, step; /* in pixels */
    int positions;
    /* The cost of losing each column or row of cells of a frame, which several knots may share. */
    const struct sc_analysis *summed;
    float values[SC_MAX_CELLS_ALONG];
};

static int pixel_at(const struct range *range, int position)
{
    return sc_clamp(range->first + position * range->step, range->first, range->last);
}

/* Adds an object's cost at each position. The pane's own should be whole, with room round it, and
 * well placed. Any other should not be sliced, and another pane's should be left out. */
static void price_object(float *costs, const struct range *range, const struct sc_found *object,
                         bool is_own, float gain)
{
    const int axis = range->axis;
    const struct sc_object_weights *weights = sc_weights_of(object);
    const struct sc_area area = sc_area_of(object->edges), roomy = sc_with_room(object, 1);
    const float span = (float)range->span / (float)range->source, length = sc_extent(area, axis);
    const bool fits = length <= span, is_face = object->kind == SC_OBJECT_FACE;
    const float aim = axis == SC_AXIS_HEIGHT && is_face ? PAN.head_level : 0.5f;
    if (length == 0 || (!fits && object->kind == SC_OBJECT_TEXT))
        return;
    for (int x = 0; x < range->positions; x++) {
        const float first = (float)pixel_at(range, x) / (float)range->source;
        struct sc_area window = {{{-1, -1}, {2, 2}}};
        window.at[0][axis] = first;
        window.at[1][axis] = first + span;
        const float shown = sc_share_in(area, window);
        const float cut =
            fits ? sc_minf(shown / PAN.glimpse, 1) * sc_minf(PAN.sharpness * (1 - shown), 1) : 0;
        const float off = (sc_middle(area, axis) - first) / span - aim;
        if (is_own)
            costs[x] += gain * (weights->value * (1 - shown) + weights->cut * cut +
                                PAN.room * shown * (1 - sc_share_in(roomy, window)) +
                                PAN.pull * sc_minf(off * off, 0.25f));
        else
            costs[x] += weights->cut * cut + (object->is_main ? PAN.intruder * shown : 0);
    }
}

static void sum_importance(struct range *range, const struct sc_analysis *frame)
{
    float sums[SC_MAX_CELLS_ALONG] = {0}, total = 1;
    for (int y = 0, i = 0; y < frame->grid.rows; y++)
        for (int x = 0; x < frame->grid.columns; x++, i++)
            if (frame->constraint[i] != SC_CONSTRAINT_TEXT)
                sums[range->axis == SC_AXIS_WIDTH ? x : y] +=
                    (float)(frame->importance[i] * frame->importance[i]) *
                    (frame->constraint[i] == SC_CONSTRAINT_FACE ? PAN.head_gain : 1);
    for (int i = 0; i < SC_MAX_CELLS_ALONG; i++)
        total += sums[i];
    for (int i = 0; i < SC_MAX_CELLS_ALONG; i++)
        range->values[i] = PAN.importance * sums[i] / total;
    range->summed = frame;
}

/* Without an object to follow, the window covers as much importance as it can, heads first. */
static void price_importance(float *costs, struct range *range, int64_t time)
{
    const struct sc_lookahead *ahead = range->ahead;
    const struct sc_analysis *frame = NULL;
    for (int i = 0; i < ahead->count && !(frame && frame->time >= time); i++)
        frame = sc_is_key_frame(ahead->frames[i]) ? ahead->frames[i] : frame;
    if (!frame)
        return;
    if (frame != range->summed)
        sum_importance(range, frame);
    const int cells = range->axis == SC_AXIS_WIDTH ? frame->grid.columns : frame->grid.rows;
    for (int x = 0; x < range->positions; x++)
        for (int i = 0; i < cells; i++) {
            const float at = ((float)i + 0.5f) / (float)cells * (float)range->source;
            const float off = (at - (float)pixel_at(range, x)) / (float)range->span - 0.5f;
            costs[x] += range->values[i] * sc_minf(4 * off * off, 1);
        }
}

static void price_knot(float *costs, struct range *range, int64_t time)
{
    const struct sc_cast *cast = range->ahead->cast;
    const struct sc_pane *pane = &range->layout->panes[range->pane];
    struct sc_scene scene;
    sc_scene_at(&scene, cast, time);
    if (sc_size_of(scene.protected_area) > 0)
        price_object(costs, range,
                     &(struct sc_found){sc_edges_of(scene.protected_area), .is_exact = true}, true,
                     1);
    bool has_target = false;
    SC_FOR_EACH_OBJECT (own, &scene.objects) {
        const bool is_own = own->is_main && sc_pane_of(range->layout, cast, own) == range->pane;
        const bool is_caption = sc_is_caption(cast, own);
        const bool is_guess = sc_is_guess(own);
        has_target |= is_own && !is_caption && !is_guess;
        if (own->is_main ? is_own || !is_caption : own->kind != SC_OBJECT_PERSON && !is_guess)
            price_object(costs, range, own, is_own, own->kind == SC_OBJECT_TEXT ? PAN.writing : 1);
    }
    if (!has_target && pane->use == SC_SHOWS_ALL)
        price_importance(costs, range, time);
    /* A pane whose person is hidden waits where they were last seen. */
    const bool waits = !has_target && pane->use == SC_SHOWS_PERSON && range->axis == SC_AXIS_WIDTH;
    for (int x = 0; x < range->positions && waits; x++)
        costs[x] += PAN.waiting *
                    fabsf((float)(2 * pixel_at(range, x) + range->span) / 2 / (float)range->source -
                          pane->anchor);
}

/* Plans a path through the look-ahead, and settles its start. */
static int plan_knots(struct sc_worker *worker, struct sc_knots *knots, struct range *range,
                      bool is_moving_on)
{
    struct sc_path path = {.positions = range->positions,
                           .step = (float)range->step / (float)range->span,
                           .inertia = PAN.inertia,
                           .reluctance = PAN.start,
                           .is_live = worker->context->frames_ahead == 1};
    sc_pose_path(&path, knots, is_moving_on, range->ahead->frames[range->ahead->count - 1]->time);
    for (int knot = 0; knot < path.knots; knot++)
        price_knot(path.costs[knot], range, path.start + (int64_t)knot * SC_VIDEO.between_knots);
    const int status = sc_find_path(worker, &path);
    sc_settle_knots(knots, path.at, is_moving_on);
    return status;
}

/* Returns the window's sub-pixel position, or a negative status. */
static int pan_window(struct sc_worker *worker, struct sc_knots *knots, struct range range,
                      bool is_fresh)
{
    const struct sc_pane *pane = &range.layout->panes[range.pane];
    const float low = pane->bounds.at[0][range.axis] * (float)range.source;
    const float high = pane->bounds.at[1][range.axis] * (float)range.source;
    const int64_t now = range.ahead->frames[0]->time;
    range.span = pane->view.goals[range.axis].carved;
    range.step = sc_pixels_per_position(range.source);
    range.last = sc_clamp((int)(high + 0.5f), range.span, range.source) - range.span;
    range.first = sc_min((int)(low + 1.5f) / 2 * 2, range.last);
    range.positions = 1 + sc_div_up(range.last - range.first, range.step);
    if (range.last - range.first < range.step)
        return range.first * SC_SUBPIXEL;
    if (is_fresh)
        knots->time = now;
    for (; is_fresh || now >= knots->time + SC_VIDEO.between_knots; is_fresh = false) {
        const int status = plan_knots(worker, knots, &range, !is_fresh);
        if (status)
            return status;
    }
    return (int)sc_path_at(knots, now, range.first * SC_SUBPIXEL, range.step * SC_SUBPIXEL,
                           range.first * SC_SUBPIXEL, range.last * SC_SUBPIXEL);
}

int sc_pan_panes(struct sc_worker *worker, struct sc_plan *plan, struct sc_knots knots[][2],
                 const struct sc_layout_plan *layout, const struct sc_lookahead *ahead)
{
    plan->layer_count = layout->count;
    for (int i = 0; i < layout->count; i++) {
        struct sc_layer *layer = &plan->layers[i];
        layer->view = layout->panes[i].view;
        layer->distortion = 0;
        for (enum sc_axis axis = SC_AXIS_WIDTH; axis <= SC_AXIS_HEIGHT; axis++) {
            const int source = sc_length_along(&worker->context->remains, axis);
            const struct range range = {ahead, layout, i, axis, .source = source};
            const int first = pan_window(worker, &knots[i][axis], range, plan->is_new);
            if (first < 0)
                return first;
            sc_place_window(layer, axis, source, first);
        }
    }
    return SC_OK;
}
