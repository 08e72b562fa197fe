#include "cpu/finder.h"

#include <string.h>

#include "cpu/apply.h"

/* Often enough for a smooth bar and a prompt stop on the largest picture. */
#define SEAMS_BETWEEN_REPORTS 32

void sc_finder_init(struct sc_finder *finder, struct sc_context *context)
{
    finder->workshop.context = context;
    sc_kernels_init(&finder->workshop.kernels, context->params.simd);
}

void sc_finder_free(struct sc_finder *finder)
{
    sc_search_free(&finder->search);
    sc_buffer_free(&finder->workshop.scratch);
    sc_buffer_free(&finder->order_memory);
    sc_buffer_free(&finder->map_memory);
}

int sc_finder_no_memory(struct sc_finder *finder, const sc_picture *source)
{
    return sc_fail(finder->workshop.context, SC_ENOMEM, "no memory to carve a %dx%d picture",
                   source->width, source->height);
}

static void stretch_weights(const struct sc_plane *target, const struct sc_pass *pass)
{
    for (int y = 0; y < target->height; y++) {
        uint8_t *row = memset(sc_plane_row(target, y), 0, (size_t)target->width);
        for (int x = 0; pass->weights && x < target->width; x++)
            row[x] = sc_weight_at(pass->weights, pass->axis, x, y, target->width, target->height);
    }
}

int sc_finder_begin(struct sc_finder *finder, const struct sc_pass *pass)
{
    struct sc_order *order = &finder->order;
    order->width = sc_length_along(pass->source, pass->axis);
    order->height = sc_rows_along(pass->source, pass->axis);
    order->seams = pass->seams;
    order->pieces = pass->pieces ? pass->pieces
                                 : sc_buffer_reserve(&finder->order_memory,
                                                     sc_order_size(order->height, order->seams));
    struct sc_seam_rules rules = sc_rules_for(finder->workshop.context, pass);
    if (!order->pieces || sc_search_begin(&finder->search, &finder->workshop.kernels, order->width,
                                          order->height, rules))
        return sc_finder_no_memory(finder, pass->source);
    if (rules.weighted)
        stretch_weights(&finder->search.weights, pass);
    return SC_OK;
}

int sc_finder_search(struct sc_finder *finder, const struct sc_pass *pass)
{
    struct sc_context *context = finder->workshop.context;
    int span = pass->progress_to - pass->progress_from;
    for (int seam = 0; seam < pass->seams; seam++) {
        if (span && seam % SEAMS_BETWEEN_REPORTS == 0)
            sc_progress(context, pass->progress_from + span * seam / pass->seams);
        if (context->cancelled)
            return SC_ECANCELLED;
        sc_search_take_seam(&finder->search, sc_order_seam(&finder->order, seam));
    }
    /* A photo has no next frame, and its result is about to need the memory. */
    if (context->params.frames == 1)
        sc_search_free(&finder->search);
    return SC_OK;
}

int sc_finder_map(struct sc_finder *finder, const struct sc_pass *pass, struct sc_map *map)
{
    if (sc_map_from_order(&finder->workshop, map, &finder->map_memory, &finder->order))
        return sc_finder_no_memory(finder, pass->source);
    return SC_OK;
}
