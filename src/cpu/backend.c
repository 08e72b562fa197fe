/* The CPU backend. Each stage is done by the time it returns. */
#include "core/backend.h"

#include <stdlib.h>

#include "cpu/apply.h"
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

static int no_memory(struct sc_lane *lane, const struct sc_pass *pass)
{
    return sc_fail(lane->workshop.context, SC_ENOMEM, "no memory to carve a %dx%d picture",
                   pass->source->width, pass->source->height);
}

static void luma_strip(const struct sc_strip *strip, const void *luma)
{
    for (int y = 0; y < strip->source.height; y++)
        strip->kernels->luma(sc_plane_row(luma, strip->first_row + y), &strip->source, y);
}

static int analyse(struct sc_lane *lane, const struct sc_pass *pass)
{
    struct sc_context *context = lane->workshop.context;
    if (sc_progress(context, pass->progress_from))
        return SC_ECANCELLED;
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
                        context->params.energy) ||
        sc_for_each_strip(&lane->workshop, &job))
        return no_memory(lane, pass);
    lane->times.analyse_ns += sc_clock_ns() - start;
    return SC_OK;
}

static int search(struct sc_lane *lane, const struct sc_pass *pass)
{
    int64_t start = sc_clock_ns();
    struct sc_order *order = &lane->order;
    order->width = lane->search.luma.width;
    order->height = lane->search.luma.height;
    order->seams = order->width - sc_length_along(pass->target, pass->axis);
    order->pieces =
        sc_buffer_reserve(&lane->order_memory, sc_order_size(order->height, order->seams));
    if (!order->pieces)
        return no_memory(lane, pass);
    for (int seam = 0; seam < order->seams; seam++) {
        int done = (pass->progress_to - pass->progress_from) * seam / order->seams;
        if (seam % SEAMS_BETWEEN_REPORTS == 0 &&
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
        return no_memory(lane, pass);
    lane->times.apply_ns += sc_clock_ns() - start;
    return sc_progress(lane->workshop.context, pass->progress_to);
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
    .collect = collect,
};
