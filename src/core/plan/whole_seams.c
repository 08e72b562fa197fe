#include "core/plan/whole_seams.h"

#include "core/analyse/analysis.h"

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

struct weighing {
    struct sc_analysis analysis;
    uint8_t weights[SC_MAX_CELLS];
    struct sc_plane plane;
};

static int weigh(struct sc_chain *chain, struct weighing *weighing)
{
    static const uint8_t by_constraint[] = {
        [SC_CONSTRAINT_EQUAL] = FAVOURED_WEIGHT, [SC_CONSTRAINT_FIRST] = PROTECTED_WEIGHT};
    struct sc_analysis *analysis = &weighing->analysis;
    analysis->has_constraints = true;
    int status = sc_analyse(chain->worker, analysis, chain->picture);
    if (status)
        return status;
    bool classic = chain->worker->context->params.look == SC_LOOK_CLASSIC;
    weighing->plane = sc_byte_plane(weighing->weights, analysis->grid.columns, analysis->grid.rows);
    for (int i = 0; i < sc_cell_count(analysis->grid); i++) {
        int importance = classic ? 0 : analysis->importance[i];
        weighing->weights[i] =
            (uint8_t)sc_max(by_constraint[analysis->constraint[i]],
                            sc_min(importance * importance / 256, SUBJECT_WEIGHT));
    }
    return SC_OK;
}

/* Adds what the look makes a seam pay. */
static int add_rules(struct sc_chain *chain, struct sc_pass *pass, struct weighing *weighing)
{
    const sc_params *params = &chain->worker->context->params;
    bool classic = params->look == SC_LOOK_CLASSIC;
    chain->worker->stats->searches++;
    /* The default look cuts only where it must, and a cut hides best if it may wander freely. */
    pass->step_penalty = classic ? sc_step_penalty(params->rigidity) : 0;
    if (classic && params->faces == SC_FACES_IGNORE)
        return SC_OK;
    pass->weights = &weighing->plane;
    return weigh(chain, weighing);
}

int sc_search_order(struct sc_chain *chain, enum sc_axis axis, struct sc_order *order,
                    int progress_from, int progress_to)
{
    struct weighing weighing;
    struct sc_pass pass = {.source = chain->picture,
                           .axis = axis,
                           .seams = order->seams,
                           .pieces = order->pieces,
                           .progress_from = progress_from,
                           .progress_to = progress_to,
                           .on_cpu = chain->mask != NULL,
                           .mask = chain->mask,
                           .seams_found = &order->seams};
    int status = add_rules(chain, &pass, &weighing);
    return status ? status : sc_worker_carve(chain->worker, &pass);
}

static int search_and_remove(struct sc_chain *chain, struct sc_seam_wish wish, int seams)
{
    struct weighing weighing;
    struct sc_pass pass = {.axis = wish.axis,
                           .seams = seams,
                           .progress_from = wish.progress_from,
                           .progress_to = wish.progress_to};
    int status = add_rules(chain, &pass, &weighing);
    return status ? status : sc_chain_carve(chain, pass);
}

/* Lowers order->seams if the picture has fewer. */
static int obtain_order(struct sc_chain *chain, struct sc_seam_wish wish, struct sc_order *order)
{
    struct sc_context *context = chain->worker->context;
    struct sc_record_key key = sc_key_for(SC_RECORD_ORDER, chain->picture, wish.axis);
    key.after = wish.after;
    const struct sc_record *known = sc_record_at(chain->saved, key);
    if (!known || (known->count < order->seams && !(known->flags & SC_RECORD_BLOCKED))) {
        if (chain->saved->from_map)
            return sc_fail(context, SC_EINVAL,
                           "the seam map does not reach from %d to %d pixels %s", key.length,
                           wish.length, wish.axis == SC_AXIS_WIDTH ? "wide" : "high");
        struct sc_record *fresh =
            sc_add_record(chain->saved, key, sc_max(wish.most_seams, order->seams));
        if (!fresh)
            return sc_no_memory(context);
        struct sc_order all = {key.length, key.rows, fresh->count, fresh->data};
        int status = sc_search_order(chain, wish.axis, &all, wish.progress_from, wish.progress_to);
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

static int replay(struct sc_worker *worker, struct sc_selection *selection, void *memory,
                  struct sc_order order, int seams)
{
    order.seams = seams;
    *selection = (struct sc_selection){order.width, order.width - seams, order.height, memory};
    return memory ? sc_worker_replay(worker, &order, selection) : sc_no_memory(worker->context);
}

static int remove_seams(struct sc_chain *chain, enum sc_axis axis, struct sc_order order)
{
    struct sc_step step = {.axis = axis};
    void *memory =
        sc_buffer_reserve(sc_chain_memory(chain), sc_selection_size(order.width, order.height));
    int status = replay(chain->worker, &step.selection, memory, order, order.seams);
    return status ? status : sc_chain_step(chain, step);
}

/* A pixel that is repeated is split evenly, so that its copies are blended with their neighbours.
 */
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
static int insert_seams(struct sc_chain *chain, enum sc_axis axis, struct sc_order order,
                        int length)
{
    struct sc_worker *worker = chain->worker;
    int growth = length - order.width;
    size_t selection_size = sc_selection_size(order.width, order.height);
    uint8_t *bits = sc_buffer_reserve(&worker->scratch, 2 * selection_size);
    struct sc_step step = {
        .axis = axis,
        .mesh = {order.width, length, order.height, order.height,
                 sc_buffer_reserve(sc_chain_memory(chain), sc_mesh_size(length, order.height)),
                 false},
        .carved = length};
    if (!bits || !step.mesh.edges)
        return sc_no_memory(worker->context);
    struct sc_selection all, last;
    int status = replay(worker, &all, bits, order, order.seams);
    if (status ||
        (status = replay(worker, &last, bits + selection_size, order, growth % order.seams)))
        return status;
    for (int y = 0; y < order.height; y++)
        split_row(step.mesh.edges + y * ((size_t)length + 1), order.width,
                  sc_selection_row(&all, y), growth / order.seams, sc_selection_row(&last, y));
    return sc_chain_step(chain, step);
}

int sc_carve_whole_seams(struct sc_chain *chain, struct sc_seam_wish wish)
{
    const struct sc_context *context = chain->worker->context;
    int from = sc_length_along(chain->picture, wish.axis),
        seams = sc_seams_between(from, wish.length);
    if (!seams)
        return SC_OK;
    bool shrinks = wish.length < from;
    bool needs_order = !shrinks || chain->mask || chain->saved->from_map ||
                       context->size_count > 1 || context->params.saves_maps ||
                       context->params.views & SC_VIEW_SEAMS;
    if (!needs_order)
        return search_and_remove(chain, wish, seams);

    struct sc_order order = {from, sc_rows_along(chain->picture, wish.axis), seams, NULL};
    int status = obtain_order(chain, wish, &order);
    if (status || !order.seams || (shrinks && wish.all_or_nothing && order.seams < seams))
        return status;
    return shrinks ? remove_seams(chain, wish.axis, order)
                   : insert_seams(chain, wish.axis, order, wish.length);
}
