/* The CPU backend. Each stage is done by the time it returns. */
#include "core/backend.h"

#include <stdlib.h>
#include <string.h>

#include "cpu/apply.h"
#include "cpu/reduce.h"
#include "cpu/resample.h"
#include "cpu/search.h"

/* Often enough for a smooth bar and a prompt stop on the largest picture. */
#define SEAMS_BETWEEN_REPORTS 32

struct sc_lane {
    struct sc_workshop workshop;
    struct sc_search search;
    struct sc_order order;
    struct sc_buffer order_memory, map_memory;
    sc_stats times;
};

static int frames_in_flight(const struct sc_context *context)
{
    /* Frames finish out of order, so each thread needs a next one waiting. */
    return 2 * context->params.threads;
}

static int open_lane(struct sc_lane **out, struct sc_context *context)
{
    struct sc_lane *lane = *out = calloc(1, sizeof *lane);
    if (!lane)
        return sc_fail(context, SC_ENOMEM, "out of memory");
    lane->workshop.context = context;
    sc_kernels_init(&lane->workshop.kernels, context->params.simd);
    return SC_OK;
}

static void close_lane(struct sc_lane *lane)
{
    sc_search_free(&lane->search);
    sc_buffer_free(&lane->workshop.scratch);
    sc_buffer_free(&lane->order_memory);
    sc_buffer_free(&lane->map_memory);
    free(lane);
}

static int no_memory(struct sc_lane *lane, const sc_picture *source)
{
    return sc_fail(lane->workshop.context, SC_ENOMEM, "no memory to carve a %dx%d picture",
                   source->width, source->height);
}

static void stretch_weights(const struct sc_plane *target, const struct sc_pass *pass)
{
    for (int y = 0; y < target->height; y++) {
        uint8_t *row = sc_plane_row(target, y);
        if (!pass->weights)
            memset(row, 0, (size_t)target->width);
        else
            for (int x = 0; x < target->width; x++)
                row[x] =
                    sc_weight_at(pass->weights, pass->axis, x, y, target->width, target->height);
    }
}

static void luma_strip(const struct sc_strip *strip, const void *luma)
{
    for (int y = 0; y < strip->source.height; y++)
        strip->kernels->luma(sc_plane_row(luma, strip->first_row + y), &strip->source, y);
}

static int analyse(struct sc_lane *lane, const struct sc_pass *pass)
{
    struct sc_context *context = lane->workshop.context;
    int64_t start = sc_clock_ns();
    /* Planes that luma does not come from need not be transposed. */
    sc_picture source = *pass->source;
    if (source.colour != SC_RGB && !(source.flags & SC_PACKED)) {
        source.colour = SC_GREY;
        source.flags = 0;
    }
    struct sc_strip_job job = {
        .source = &source, .axis = pass->axis, .work = luma_strip, .argument = &lane->search.luma};
    if (sc_search_begin(&lane->search, &lane->workshop.kernels,
                        sc_length_along(&source, pass->axis), sc_rows_along(&source, pass->axis),
                        sc_rules_for(context, pass)) ||
        sc_for_each_strip(&lane->workshop, &job))
        return no_memory(lane, pass->source);
    if (lane->search.weights.data)
        stretch_weights(&lane->search.weights, pass);
    lane->times.analyse_ns += sc_clock_ns() - start;
    return SC_OK;
}

static int search(struct sc_lane *lane, const struct sc_pass *pass)
{
    int64_t start = sc_clock_ns();
    struct sc_order *order = &lane->order;
    order->width = lane->search.luma.width;
    order->height = lane->search.luma.height;
    order->seams = pass->seams;
    order->pieces = pass->pieces ? pass->pieces
                                 : sc_buffer_reserve(&lane->order_memory,
                                                     sc_order_size(order->height, order->seams));
    if (!order->pieces)
        return no_memory(lane, pass->source);
    for (int seam = 0; seam < order->seams; seam++) {
        int done = (pass->progress_to - pass->progress_from) * seam / order->seams;
        if (seam % SEAMS_BETWEEN_REPORTS == 0 && pass->target &&
            sc_progress(lane->workshop.context, pass->progress_from + done))
            return SC_ECANCELLED;
        sc_search_take_seam(&lane->search, sc_order_seam(order, seam));
    }
    /* A photo has no next frame, and its result is about to need the memory. */
    if (lane->workshop.context->params.frames == 1)
        sc_search_free(&lane->search);
    lane->times.search_ns += sc_clock_ns() - start;
    return SC_OK;
}

static int apply(struct sc_lane *lane, const struct sc_pass *pass)
{
    int64_t start = sc_clock_ns();
    struct sc_map map;
    if (sc_map_from_order(&lane->workshop, &map, &lane->map_memory, &lane->order) ||
        sc_apply_map(&lane->workshop, pass->target, pass->source, pass->axis, &map))
        return no_memory(lane, pass->source);
    lane->times.apply_ns += sc_clock_ns() - start;
    return SC_OK;
}

static int reduce(struct sc_lane *lane, const sc_picture *source,
                  const struct sc_reduction *reductions, int count)
{
    int64_t start = sc_clock_ns();
    for (int i = 0; i < count; i++)
        if (sc_reduce(&lane->workshop, source, &reductions[i]))
            return no_memory(lane, source);
    lane->times.analyse_ns += sc_clock_ns() - start;
    return SC_OK;
}

static int resample(struct sc_lane *lane, const struct sc_pass *pass, const struct sc_mesh *mesh)
{
    int64_t start = sc_clock_ns();
    if (sc_apply_mesh(&lane->workshop, &lane->map_memory, pass->target, pass->source, pass->axis,
                      mesh))
        return no_memory(lane, pass->source);
    lane->times.apply_ns += sc_clock_ns() - start;
    return SC_OK;
}

static int collect(struct sc_lane *lane, sc_stats *stats)
{
    stats->analyse_ns += lane->times.analyse_ns;
    stats->search_ns += lane->times.search_ns;
    stats->apply_ns += lane->times.apply_ns;
    lane->times = (sc_stats){0};
    return SC_OK;
}

const struct sc_backend sc_backend_cpu = {
    .name = "cpu",
    .frames_in_flight = frames_in_flight,
    .open_lane = open_lane,
    .close_lane = close_lane,
    .analyse = analyse,
    .search = search,
    .apply = apply,
    .reduce = reduce,
    .resample = resample,
    .collect = collect,
};
