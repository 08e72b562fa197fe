#include "core/passes/whole_seams.h"

#include "core/analyse/detectors.h"

/* What a seam pays for each pixel of a face, and at most for one of a subject. */
#define FAVOURED_WEIGHT 48
#define PROTECTED_WEIGHT 255
#define SUBJECT_WEIGHT 96

/* Repeating the cheapest seams again and again would smear them. So the more a picture grows, the
 * more seams share in it, and none is stretched more than twice, or 1.3 times what a plain scale
 * would do. */
int sc_seams_between(int from, int to)
{
    int64_t growth = to - from;
    if (growth <= 0)
        return from - to;
    int64_t spread = 10 * growth * from / (3 * (int64_t)from + 13 * growth) + 1;
    return sc_min((int)(growth < spread ? growth : spread), from - 1);
}

struct weights {
    uint8_t cells[SC_MAX_CELLS];
    struct sc_plane plane;
};

/* Adds what a seam pays beside its energy. */
static int add_rules(struct sc_draft *draft, struct sc_pass *pass, struct weights *weights)
{
    static const uint8_t by_constraint[] = {
        [SC_CONSTRAINT_FACE] = FAVOURED_WEIGHT, [SC_CONSTRAINT_PROTECTED] = PROTECTED_WEIGHT};
    const struct sc_context *context = draft->worker->context;
    const bool knows_subject = sc_seeks_subject(context);
    draft->worker->stats->searches++;
    /* In the default look whole seams wander freely, which hides them best. */
    pass->step_penalty = knows_subject ? 0 : sc_step_penalty(context->method.rigidity);
    if (!knows_subject && context->params.faces == SC_FACES_IGNORE)
        return SC_OK;
    /* A removal has painted its obstacles into the mask, so it needs no detector here. */
    const bool removes = knows_subject && !draft->picture.steps_done &&
                         sc_length_along(&draft->picture.picture, context->removed_axis) >
                             sc_length_along(&context->remains, context->removed_axis);
    struct sc_analysis analysis = {.has_subject = true, .has_constraints = !removes};
    int status = sc_draft_catch_up(draft);
    if (status || (status = sc_analyse(draft->worker, &analysis, &draft->picture.picture,
                                       draft->picture.place, NULL)))
        return status;
    pass->weights = &weights->plane;
    weights->plane = sc_byte_plane(weights->cells, analysis.grid.columns, analysis.grid.rows);
    for (int i = 0; i < sc_cell_count(analysis.grid); i++) {
        int importance = knows_subject ? analysis.importance[i] : 0;
        weights->cells[i] = (uint8_t)sc_max(by_constraint[analysis.constraint[i]],
                                            importance * importance * SUBJECT_WEIGHT / (255 * 255));
    }
    return SC_OK;
}

int sc_search_order(struct sc_draft *draft, struct sc_seam_goal goal, struct sc_order *order)
{
    struct weights weights;
    struct sc_pass pass = {.source = &draft->picture.picture,
                           .axis = goal.axis,
                           .seams = order->seams,
                           .pieces = order->pieces,
                           .progress_from = goal.progress_from,
                           .progress_to = goal.progress_to,
                           .on_cpu = sc_draft_mask(draft) != NULL,
                           .mask = sc_draft_mask(draft),
                           .seams_found = &order->seams};
    int status = sc_draft_catch_up(draft);
    if (status || (status = add_rules(draft, &pass, &weights)))
        return status;
    pass.place = draft->picture.place;
    return sc_worker_carve(draft->worker, &pass);
}

static int leave_to_backend(struct sc_draft *draft, struct sc_seam_goal goal, int seams)
{
    struct weights *weights = sc_buffer_reserve(sc_step_memory(draft), sizeof *weights);
    struct sc_step step = {SC_STEP_CARVE, goal.axis,
                           .carve = {.seams = seams,
                                     .progress_from = goal.progress_from,
                                     .progress_to = goal.progress_to}};
    int status =
        weights ? add_rules(draft, &step.carve, weights) : sc_no_memory(draft->worker->context);
    sc_add_step(&draft->geometry, step);
    return status;
}

/* Lowers order->seams if the picture has fewer. */
static int obtain_order(struct sc_draft *draft, struct sc_seam_goal goal, struct sc_order *order)
{
    struct sc_context *context = draft->worker->context;
    struct sc_record_key key = sc_key_for(SC_RECORD_ORDER, &draft->geometry.shape, goal.axis);
    key.after = goal.after;
    const struct sc_record *known = sc_record_at(draft->saved, key);
    if (!known || (known->count < order->seams && !(known->flags & SC_RECORD_BLOCKED))) {
        if (draft->saved->from_map && goal.all_or_nothing) {
            order->seams = 0;
            return SC_OK;
        }
        if (draft->saved->from_map)
            return sc_fail(context, SC_EINVAL,
                           "the seam map does not reach from %d to %d pixels %s", key.length,
                           goal.length, goal.axis == SC_AXIS_WIDTH ? "wide" : "high");
        struct sc_record *fresh =
            sc_add_record(draft->saved, key, sc_max(goal.max_seams, order->seams));
        if (!fresh)
            return sc_no_memory(context);
        struct sc_order all = {key.length, key.rows, fresh->count, fresh->data};
        int status = sc_search_order(draft, goal, &all);
        if (status)
            return status;
        fresh->flags = all.seams < fresh->count ? SC_RECORD_BLOCKED : 0;
        fresh->count = all.seams;
        known = fresh;
    }
    order->seams = sc_min(order->seams, known->count);
    order->pieces = known->data;
    return SC_OK;
}

static int remove_seams(struct sc_draft *draft, enum sc_axis axis, struct sc_order order)
{
    const struct sc_selection *selection = sc_draft_select(draft, axis, order.width - order.seams);
    return selection ? sc_worker_replay(draft->worker, &order, selection)
                     : sc_no_memory(draft->worker->context);
}

/* A repeated pixel is split evenly, so that its copies are blended with their neighbours. */
static void split_row(int32_t *edges, int width, const uint64_t *unrepeated, int rounds,
                      const uint64_t *not_in_last_round)
{
    for (int x = 0; x < width; x++) {
        *edges++ = x * SC_SUBPIXEL;
        if (sc_selection_keeps(unrepeated, x))
            continue;
        int parts = 1 + rounds + !sc_selection_keeps(not_in_last_round, x);
        for (int i = 1; i < parts; i++)
            *edges++ = x * SC_SUBPIXEL + i * SC_SUBPIXEL / parts;
    }
    *edges = width * SC_SUBPIXEL;
}

/* Every seam is inserted once in each round. The last round may end early. */
static int insert_seams(struct sc_draft *draft, enum sc_axis axis, struct sc_order order,
                        int length)
{
    struct sc_worker *worker = draft->worker;
    const int growth = length - order.width, rest = growth % order.seams;
    const size_t size = sc_selection_size(order.width, order.height);
    uint64_t *bits = sc_buffer_reserve(&worker->scratch, 2 * size);
    int32_t *edges = sc_buffer_reserve(sc_step_memory(draft), sc_mesh_size(length, order.height));
    if (!bits || !edges)
        return sc_no_memory(worker->context);
    const struct sc_order last_order = {order.width, order.height, rest, order.pieces};
    const struct sc_selection all = {order.width, order.width - order.seams, order.height, bits};
    const struct sc_selection last = {order.width, order.width - rest, order.height,
                                      bits + size / sizeof *bits};
    int status = sc_worker_replay(worker, &order, &all);
    if (status || (status = sc_worker_replay(worker, &last_order, &last)))
        return status;
    for (int y = 0; y < order.height; y++)
        split_row(edges + y * ((size_t)length + 1), order.width, sc_selection_row(&all, y),
                  growth / order.seams, sc_selection_row(&last, y));
    const struct sc_mesh mesh = {order.width, length, order.height, order.height, .edges = edges};
    sc_add_step(&draft->geometry,
                (struct sc_step){SC_STEP_RESAMPLE, axis, .mesh = mesh, .carved = length});
    return SC_OK;
}

int sc_draft_whole_seams(struct sc_draft *draft, struct sc_seam_goal goal)
{
    const struct sc_context *context = draft->worker->context;
    int from = sc_length_along(&draft->geometry.shape, goal.axis),
        seams = sc_seams_between(from, goal.length);
    if (!seams)
        return SC_OK;
    if (sc_check_growth(draft, goal.axis, goal.length))
        return SC_EINVAL;
    bool shrinks = goal.length < from;
    bool needs_order = !shrinks || sc_draft_mask(draft) || draft->saved->from_map ||
                       context->size_count > 1 || context->params.saves_maps ||
                       context->params.views & SC_VIEW_SEAMS;
    if (!needs_order)
        return leave_to_backend(draft, goal, seams);

    struct sc_order order = {from, sc_rows_along(&draft->geometry.shape, goal.axis), seams, NULL};
    int status = obtain_order(draft, goal, &order);
    if (status || !order.seams || (shrinks && goal.all_or_nothing && order.seams < seams))
        return status;
    return shrinks ? remove_seams(draft, goal.axis, order)
                   : insert_seams(draft, goal.axis, order, goal.length);
}
