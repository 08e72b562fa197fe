#include "cpu/finder.h"

#include <string.h>

#include "core/util/thread_pool.h"
#include "cpu/apply.h"
#include "cpu/paired_search.h"

/* Often enough for a smooth bar and a prompt stop on the largest picture. */
#define SEAMS_BETWEEN_REPORTS 32

void sc_finder_init(struct sc_finder *finder, struct sc_context *context)
{
    finder->scratch.context = context;
    sc_kernels_init(&finder->scratch.kernels, context->params.simd);
}

void sc_finder_free(struct sc_finder *finder)
{
    sc_search_free(&finder->search);
    sc_buffer_free(&finder->scratch.memory);
    sc_buffer_free(&finder->order_memory);
    sc_buffer_free(&finder->selection_memory);
}

int sc_finder_no_memory(struct sc_finder *finder, const sc_picture *source)
{
    return sc_fail(finder->scratch.context, SC_ENOMEM, "no memory to carve a %dx%d picture",
                   source->width, source->height);
}

/* One row of what sc_weight_at() gives, a run of equal values at a time. */
static void stretch_row(const struct sc_plane *target, int y, const struct sc_pass *pass)
{
    uint8_t *row = sc_plane_row(target, y);
    if (!pass->weights) {
        memset(row, 0, (size_t)target->width);
        return;
    }
    bool across = pass->axis == SC_AXIS_WIDTH;
    int64_t cells = across ? pass->weights->width : pass->weights->height;
    int cell_rows = across ? pass->weights->height : pass->weights->width;
    if (across && cells == target->width && cell_rows == target->height) {
        memcpy(row, sc_plane_row(pass->weights, y), (size_t)target->width);
        return;
    }
    if (y && sc_part_start(y, target->height, cell_rows) ==
                 sc_part_start(y - 1, target->height, cell_rows)) {
        memcpy(row, row - target->stride, (size_t)target->width);
        return;
    }
    for (int x = 0, end; x < target->width; x = end) {
        end = (int)(((x * cells / target->width + 1) * target->width + cells - 1) / cells);
        memset(row + x,
               sc_weight_at(pass->weights, pass->axis, x, y, target->width, target->height),
               (size_t)(end - x));
    }
}

static void add_mask(const struct sc_strip *strip, const void *weights)
{
    struct sc_plane mask = sc_picture_plane(&strip->source, 0);
    for (int y = 0; y < mask.height; y++) {
        uint8_t *restrict row = sc_plane_row(weights, strip->first_row + y);
        const uint8_t *values = sc_plane_row(&mask, y);
        for (int x = 0; x < mask.width; x++) {
            uint8_t weight = (uint8_t)sc_min(row[x] + values[x] / 2, SC_WEIGHT_MARKED - 1);
            weight = values[x] == SC_MASK_REMOVE ? SC_WEIGHT_MARKED : weight;
            row[x] = values[x] == SC_MASK_PROTECT ? SC_WEIGHT_WALL : weight;
        }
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
    struct sc_seam_rules rules = sc_rules_for(finder->scratch.context, pass);
    if (!order->pieces || sc_search_begin(&finder->search, &finder->scratch.kernels, order->width,
                                          order->height, rules))
        return sc_finder_no_memory(finder, pass->source);
    return SC_OK;
}

int sc_finder_weigh(struct sc_finder *finder, const struct sc_pass *pass)
{
    for (int y = 0; y < finder->search.weights.height; y++)
        stretch_row(&finder->search.weights, y, pass);
    struct sc_strip_job masking = {.source = pass->mask,
                                   .axis = pass->axis,
                                   .work = add_mask,
                                   .argument = &finder->search.weights};
    if (pass->mask && sc_for_each_strip(&finder->scratch, &masking))
        return sc_finder_no_memory(finder, pass->source);
    return SC_OK;
}

struct run {
    struct sc_pair pair;
    struct sc_finder *finder;
    const struct sc_pass *pass;
    int status;
};

static int take_seams(struct sc_finder *finder, const struct sc_pass *pass, struct sc_pair *pair)
{
    struct sc_context *context = finder->scratch.context;
    int seam = 0;
    for (; seam < pass->seams; seam++) {
        if (seam % SEAMS_BETWEEN_REPORTS == 0)
            sc_report_seams(context, pass, seam);
        if (context->cancelled)
            return SC_ECANCELLED;
        if (!sc_pair_take_seam(pair, sc_order_seam(&finder->order, seam)))
            break;
    }
    if (pass->mask)
        *pass->seams_found = seam;
    return SC_OK;
}

static void lead_or_follow(void *argument, int index, int share)
{
    (void)share;
    struct run *run = argument;
    if (index) {
        sc_pair_follow(&run->pair);
        return;
    }
    run->status = take_seams(run->finder, run->pass, &run->pair);
    sc_pair_dismiss(&run->pair);
}

int sc_finder_search(struct sc_finder *finder, const struct sc_pass *pass)
{
    struct sc_context *context = finder->scratch.context;
    int64_t start = sc_clock_ns();
    struct run run = {.finder = finder, .pass = pass};
    sc_pair_init(&run.pair, &finder->search);
    int threads = sc_min(sc_shares_for(context, finder->order.width, finder->order.height), 2);
    sc_parallel_for(context->pool, threads, threads, lead_or_follow, &run);
    /* A photo has no next frame, and its result is about to need the memory. */
    if (context->params.frames == 1)
        sc_search_free(&finder->search);
    finder->times.search_ns += sc_clock_ns() - start;
    return run.status;
}

int sc_finder_selection(struct sc_finder *finder, const struct sc_pass *pass,
                        struct sc_selection *selection)
{
    const struct sc_order *order = &finder->order;
    int64_t start = sc_clock_ns();
    uint64_t *kept = sc_buffer_reserve(&finder->selection_memory,
                                       sc_selection_size(order->width, order->height));
    *selection =
        (struct sc_selection){order->width, order->width - order->seams, order->height, kept};
    if (!kept || sc_replay_order(&finder->scratch, order, selection))
        return sc_finder_no_memory(finder, pass->source);
    finder->times.apply_ns += sc_clock_ns() - start;
    return SC_OK;
}
