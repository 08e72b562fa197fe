/* A photo is carved if that harms no main object, and is otherwise cropped or zoomed out. A shot
 * may also be split, and keeps its layout until that goes wrong or another is clearly cheaper. */
#include "core/plan/planner.h"

#include "core/analyse/motion.h"
#include "core/plan/layout.h"

struct sc_track {
    /* These are set anew for each frame. */
    struct sc_worker *worker;
    const struct sc_lookahead *ahead;
    int size_index;
    int64_t now;

    struct sc_carver carver;
    struct sc_verdict verdict;
    struct sc_analysis judged; /* the frame that it was taken on */
    bool needs_layout;         /* the shot has none of its own yet */
    int64_t layout_time, review_time;
    int64_t settling_time; /* how long a layout is kept before a cheaper one may replace it */
    enum reason { NONE, NEW_SHOT, FAULT, COMING_FAULT, SAVING } reason; /* for the last change */
    struct sc_layout_plan layout;
    struct sc_knots pans[SC_MAX_LAYERS][2];
    struct sc_layer held;      /* for SC_HELD_CARVING */
    struct sc_analysis merged; /* the shot as one picture, from which `held` was chosen */
    struct sc_carver held_carver;
};

size_t sc_track_size(void)
{
    return sizeof(struct sc_track);
}

/* ---- Photos ---- */

/* Whether an even view beats carving: a plain border is free to trim, and bars must be trimmed. */
static bool needs_no_carving(const struct sc_context *context, const struct sc_scene *scene,
                             const struct sc_goal goals[2])
{
    const bool may_trim = goals[0].may_trim || goals[1].may_trim;
    const bool has_objects = sc_size_of(sc_needed_area(scene, 0)) > 0;
    return context->method.named == SC_METHOD_FIT || (context->method.zooms && has_objects) ||
           (context->method.fills_slot && may_trim &&
            sc_size_of(sc_area_of(scene->borders.picture)) < 1) ||
           (context->method.may_leave_margins && has_objects &&
            sc_is_on_plain_ground(&scene->borders));
}

/* Protected columns are counted, since the gaps between them can be carved. */
static bool has_room_to_protect(const struct sc_context *context, const struct sc_analysis *frame,
                                const struct sc_goal goals[2])
{
    bool is_taken[2][SC_MAX_CELLS_ALONG] = {0};
    const int cells[2] = {frame->grid.columns, frame->grid.rows};
    for (int i = 0; i < cells[0] * cells[1]; i++)
        if (frame->constraint[i] == SC_CONSTRAINT_PROTECTED)
            is_taken[0][i % cells[0]] = is_taken[1][i / cells[0]] = true;
    for (enum sc_axis axis = SC_AXIS_WIDTH; axis <= SC_AXIS_HEIGHT; axis++) {
        int taken = 0;
        for (int i = 0; i < cells[axis]; i++)
            taken += is_taken[axis][i];
        const int source = sc_length_along(&context->remains, axis);
        if (sc_part_start(taken, cells[axis], source) > goals[axis].length ||
            (taken == cells[axis] && goals[axis].length != source))
            return false;
    }
    return true;
}

/* No carving can spare a main object that is longer than the result, so none need be sought. */
static bool has_room_for_each(const struct sc_context *context, const struct sc_objects *objects,
                              const struct sc_goal goals[2])
{
    SC_FOR_EACH_OBJECT (own, objects)
        for (enum sc_axis axis = SC_AXIS_WIDTH; axis <= SC_AXIS_HEIGHT && own->is_main; axis++) {
            const struct sc_object_weights *weights = sc_weights_of(own);
            const float length = sc_extent(sc_area_of(own->edges), axis) *
                                 (float)sc_length_along(&context->remains, axis);
            if (length * weights->least_shown * (1 - weights->tolerance) >
                (float)goals[axis].length)
                return false;
        }
    return true;
}

/* Carves a single frame. Returns a negative status, or whether the carving is acceptable: where
 * margins are allowed, it must harm no main object and deform no bystander. */
static int try_carving(struct sc_track *track, struct sc_layer *layer, struct sc_carver *carver,
                       const struct sc_analysis *frame)
{
    const struct sc_lookahead alone = {
        .frames = {frame}, .count = 1, .is_whole = true, .is_alone = true};
    const int status = sc_carve_layer(track->worker, layer, carver, &alone);
    if (status)
        return status;
    sc_judge(&track->verdict, &frame->objects, frame, &carver->mapping, 1);
    return !track->worker->context->method.may_leave_margins ||
           !(track->verdict.count || track->verdict.deforms_a_bystander);
}

/* Calls try_carving() for a view that fills the result, unless an even view is sure to win. */
static int try_full_view(struct sc_track *track, struct sc_layer *layer, struct sc_carver *carver,
                         const struct sc_analysis *frame, const struct sc_scene *scene)
{
    const struct sc_context *context = track->worker->context;
    const struct sc_goal *goals = layer->view.goals;
    layer->view = sc_full_view(context, track->size_index);
    if (needs_no_carving(context, scene, goals))
        return false;
    if (context->method.may_leave_margins &&
        ((sc_size_of(scene->protected_area) > 0 && !has_room_to_protect(context, frame, goals)) ||
         !has_room_for_each(context, &scene->objects, goals)))
        return false;
    return try_carving(track, layer, carver, frame);
}

static int plan_photo(struct sc_track *track, struct sc_layer *layer)
{
    const struct sc_context *context = track->worker->context;
    const struct sc_analysis *frame = track->ahead->frames[0];
    const struct sc_scene scene = sc_scene_of(frame);
    int status = try_full_view(track, layer, &track->carver, frame, &scene);
    if (!status) {
        layer->view = sc_even_view(context, &context->sizes[track->size_index], &scene);
        status = try_carving(track, layer, &track->carver, frame);
    }
    return sc_min(status, SC_OK);
}

/* ---- Shots ---- */

static bool is_camera_fixed(const struct sc_lookahead *ahead)
{
    return sc_is_same_view(ahead->frames[0], ahead->frames[ahead->count / 2]) &&
           sc_is_same_view(ahead->frames[0], ahead->frames[ahead->count - 1]);
}

/* The look-ahead as one picture, in which each object is everywhere that it goes. */
static bool merge_shot(struct sc_analysis *merged, const struct sc_lookahead *ahead)
{
    int first = 0;
    while (first < ahead->count && !ahead->frames[first]->miniature)
        first++;
    if (first == ahead->count)
        return false;
    *merged = *ahead->frames[first];
    for (int frame = 0; frame < ahead->count; frame++) {
        const struct sc_analysis *own = ahead->frames[frame];
        const int count = sc_is_key_frame(own) ? sc_cell_count(own->grid) : 0;
        for (int i = 0; i < count; i++) {
            merged->importance[i] = (uint8_t)sc_max(merged->importance[i], own->importance[i]);
            merged->constraint[i] = (uint8_t)sc_max(merged->constraint[i], own->constraint[i]);
        }
    }
    sc_sweep_objects(&merged->objects, ahead->cast, ahead->frames[0]->time);
    /* A head turns and nods, so all of it is kept, and not only the face. */
    for (struct sc_found *own = merged->objects.at;
         own < merged->objects.at + merged->objects.count; own++)
        if (own->kind == SC_OBJECT_FACE && own->is_main)
            own->edges = sc_edges_of(sc_with_room(own, sc_weights.view.least_room));
    /* A plain wall is no reason to prefer a margin here, since that would shrink the people. */
    merged->borders = (struct sc_borders){.picture = ahead->cast->borders.picture};
    return true;
}

/* Under a fixed camera, carving the background is better than a margin or a split. Returns a
 * negative status, or whether track->held is acceptable. */
static int try_held_carving(struct sc_track *track)
{
    if (track->ahead->count == 1 || !is_camera_fixed(track->ahead) ||
        !merge_shot(&track->merged, track->ahead))
        return false;
    const struct sc_scene scene = sc_scene_of(&track->merged);
    const int status =
        try_full_view(track, &track->held, &track->held_carver, &track->merged, &scene);
    return status > 0 ? track->held_carver.shots[SC_AXIS_WIDTH].crushed <= SC_LAYOUT.crushed
                      : status;
}

static const struct sc_mapping *mapping_of(const struct sc_track *track)
{
    return &(track->layout.kind == SC_HELD_CARVING ? &track->held_carver : &track->carver)->mapping;
}

/* Whether a layout shows every main object at `time`. A carving must be the current one. */
static bool holds_at(const struct sc_track *track, const struct sc_layout_plan *layout,
                     int64_t time)
{
    struct sc_scene scene;
    struct sc_verdict verdict;
    sc_scene_at(&scene, track->ahead->cast, time);
    if (layout->kind == SC_PANES)
        return sc_layout_holds(layout, track->worker->context, track->ahead->cast, &scene);
    sc_judge(&verdict, &scene.objects, track->ahead->frames[0], mapping_of(track), 1);
    for (int i = 0; i < verdict.count; i++)
        if (layout->kind == SC_HELD_CARVING || !sc_is_guess(&verdict.faults[i].object))
            return false;
    return layout->kind == SC_TRACKED_CARVING || is_camera_fixed(track->ahead);
}

/* Whether the layout is wrong for SC_LAYOUT.wrong_for after `start`; in live mode, before it. */
static bool is_wrong_from(const struct sc_track *track, int64_t start)
{
    const struct sc_lookahead *ahead = track->ahead;
    const int direction = ahead->count == 1 ? -1 : 1;
    for (int quarter = 0; quarter <= 4; quarter++)
        if (holds_at(track, &track->layout,
                     start + (int64_t)direction * quarter * SC_LAYOUT.wrong_for / 4))
            return false;
    return true;
}

/* A tracked carving cannot be judged before it is made, so it passes unless it is in use. */
static bool would_hold(const struct sc_track *track, const struct sc_layout_plan *fresh,
                       int64_t time)
{
    return fresh->kind == SC_PANES ? holds_at(track, fresh, time)
                                   : fresh->kind != track->layout.kind;
}

static enum reason find_reason(const struct sc_track *track, int64_t age)
{
    if (track->needs_layout)
        return NEW_SHOT;
    if (track->layout.is_strip_idle || is_wrong_from(track, track->now))
        return FAULT;
    /* A fault may begin anywhere between two surveys, so the change is made before that. */
    if (track->ahead->count > 1 && is_wrong_from(track, track->now + SC_LAYOUT.notice))
        return COMING_FAULT;
    return track->layout.cost >= SC_LAYOUT.clear_saving && age >= track->settling_time ? SAVING
                                                                                       : NONE;
}

/* Returns a failure, or whether there is a new layout. */
static int review_layout(struct sc_track *track)
{
    const struct sc_lookahead *ahead = track->ahead;
    const int64_t now = track->now, age = now - track->layout_time;
    if (!track->needs_layout && (now < track->review_time || age < SC_LAYOUT.wrong_for ||
                                 sc_ends_within(ahead, SC_LAYOUT.wrong_for)))
        return false;
    track->review_time = now + SC_LAYOUT.between_reviews;
    sc_update_layout(&track->layout, ahead->cast, now);
    const enum reason reason = find_reason(track, age);
    if (reason == NONE)
        return false;
    /* A layout that still holds gives way only to one that would have held in the past too. */
    const int64_t from = reason == SAVING ? 0 : now - (ahead->count == 1 ? SC_LAYOUT.wrong_for : 0);
    const struct sc_layout_plan fresh = sc_choose_layout(track->worker->context, track->size_index,
                                                         ahead->cast, from, &track->layout);
    if ((reason != NEW_SHOT && !would_hold(track, &fresh, now)) ||
        (reason == COMING_FAULT && !would_hold(track, &fresh, now + SC_LAYOUT.notice)) ||
        (reason == SAVING && fresh.cost > track->layout.cost - SC_LAYOUT.clear_saving))
        return false;
    /* A carving is tried only at the start of a shot, or one that failed might follow another. */
    const int is_carved =
        fresh.may_be_carved && reason == NEW_SHOT ? try_held_carving(track) : false;
    if (is_carved < 0)
        return is_carved;
    /* If a change to save cost went wrong, the next waits longer, or layouts would alternate. */
    const int backoff = track->reason == SAVING && reason != SAVING ? SC_LAYOUT.backoff : 1;
    track->settling_time = reason == NEW_SHOT ? SC_LAYOUT.settled : track->settling_time * backoff;
    track->layout = is_carved ? (struct sc_layout_plan){.kind = SC_HELD_CARVING} : fresh;
    track->layout_time = now;
    track->reason = reason;
    track->needs_layout = false;
    return true;
}

static void judge_shot(struct sc_track *track, const struct sc_plan *plan)
{
    const struct sc_analysis *frame = track->ahead->frames[0];
    struct sc_scene scene;
    struct sc_area windows[SC_MAX_LAYERS];
    if (frame->change.is_blank)
        track->verdict.count = 0;
    if (frame->change.is_blank || !(frame->has_constraints || plan->is_new))
        return;
    sc_scene_at(&scene, track->ahead->cast, track->now);
    track->judged = *frame;
    for (int i = 0; i < plan->layer_count; i++)
        windows[i] = plan->layers[i].from;
    if (track->layout.kind == SC_PANES)
        sc_judge_windows(&track->verdict, &scene.objects, windows, plan->layer_count);
    else
        sc_judge(&track->verdict, &scene.objects, frame, mapping_of(track), plan->leniency);
}

static int plan_shot(struct sc_track *track, struct sc_plan *plan)
{
    const struct sc_context *context = track->worker->context;
    const struct sc_method_settings *method = &context->method;
    track->needs_layout |= plan->is_new;
    /* Until there is something to see, a shot keeps the layout of the one before. */
    const bool can_choose = track->ahead->cast->survey_count || !track->now;
    const bool has_layouts = method->fills_slot || method->zooms ||
                             method->named == SC_METHOD_FIT || method->named == SC_METHOD_CROP;
    const int has_changed = has_layouts && can_choose ? review_layout(track) : false;
    if (has_changed < 0)
        return has_changed;
    plan->is_new |= has_changed;
    int status = SC_OK;
    track->needs_layout |= !track->ahead->cast->survey_count;
    if (track->layout.kind == SC_HELD_CARVING) {
        plan->layers[0] = track->held;
    } else if (track->layout.kind == SC_PANES) {
        status = sc_pan_panes(track->worker, plan, track->pans, &track->layout, track->ahead);
    } else {
        track->carver.shots[0].is_fresh |= plan->is_new;
        track->carver.shots[1].is_fresh |= plan->is_new;
        plan->layers[0].view = sc_full_view(context, track->size_index);
        status = sc_carve_layer(track->worker, &plan->layers[0], &track->carver, track->ahead);
    }
    if (!status)
        judge_shot(track, plan);
    return status;
}

static void keep_for_rejudging(struct sc_plan *plan, const struct sc_track *track)
{
    const struct sc_lookahead *ahead = track->ahead;
    plan->judged = ahead->is_alone ? *ahead->frames[0] : track->judged;
    if (ahead->is_alone)
        return;
    struct sc_scene scene = {0};
    if (!ahead->frames[0]->change.is_blank && plan->judged.has_subject)
        sc_scene_at(&scene, ahead->cast, track->now);
    plan->judged.objects = scene.objects;
}

int sc_plan_frame(struct sc_worker *worker, struct sc_plan *plan, int size_index,
                  const struct sc_lookahead *ahead, struct sc_track *track)
{
    track->worker = worker;
    track->ahead = ahead;
    track->size_index = size_index;
    track->now = ahead->frames[0]->time;
    plan->is_new = ahead->frames[0]->change.is_cut;
    plan->layer_count = 1;
    plan->leniency = ahead->is_alone ? 1 : SC_VIDEO.leniency;
    const int status = ahead->is_alone ? plan_photo(track, plan->layers) : plan_shot(track, plan);
    if (status)
        return status;
    if (!sc_has_verdict(worker->context))
        track->verdict.count = 0;
    plan->verdict = track->verdict;
    keep_for_rejudging(plan, track);
    return SC_OK;
}
