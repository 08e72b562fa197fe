/* The CPU backend. Each stage is done by the time it returns. */
#include "core/backend/backend.h"

#include <stdlib.h>

#include "cpu/apply.h"
#include "cpu/finder.h"
#include "cpu/reduce.h"
#include "cpu/resample.h"

struct sc_queue {
    struct sc_finder finder;
};

static void open_engine(struct sc_engine *engine)
{
    struct sc_kernels kernels;
    sc_kernels_init(&kernels, engine->context->params.simd);
    engine->kernels = kernels.analysis;
    engine->queues = engine->context->params.threads;
}

static int open_queue(struct sc_queue **out, const struct sc_engine *engine)
{
    struct sc_queue *queue = *out = calloc(1, sizeof *queue);
    if (!queue)
        return sc_no_memory(engine->context);
    sc_finder_init(&queue->finder, engine->context);
    return SC_OK;
}

static int close_queue(struct sc_queue *queue, struct sc_context *context)
{
    (void)context;
    sc_finder_free(&queue->finder);
    free(queue);
    return SC_OK;
}

static void luma_strip(const struct sc_strip *strip, const void *luma)
{
    for (int y = 0; y < strip->source.height; y++)
        strip->kernels->top_bits(sc_plane_row(luma, strip->first_row + y), &strip->source,
                                 SC_REDUCE_LUMA, y);
}

static int prepare(struct sc_queue *queue, const struct sc_pass *pass)
{
    struct sc_finder *finder = &queue->finder;
    int64_t start = sc_clock_ns();
    /* Planes that luma does not come from need not be transposed. */
    sc_picture source = *pass->source;
    if (source.colour != SC_RGB && !(source.flags & SC_PACKED)) {
        source.colour = SC_GREY;
        source.flags = 0;
    }
    struct sc_strip_job job = {.source = &source,
                               .axis = pass->axis,
                               .work = luma_strip,
                               .argument = &finder->search.luma};
    int status = sc_finder_begin(finder, pass);
    if (!status)
        status = sc_finder_weigh(finder, pass);
    if (!status && sc_for_each_strip(&finder->scratch, &job))
        status = sc_finder_no_memory(finder, pass->source);
    queue->finder.times.analyse_ns += sc_clock_ns() - start;
    return status;
}

static int search(struct sc_queue *queue, const struct sc_pass *pass)
{
    return sc_finder_search(&queue->finder, pass);
}

static int replay(struct sc_queue *queue, const struct sc_order *order,
                  const struct sc_selection *selection)
{
    int64_t start = sc_clock_ns();
    if (sc_replay_order(&queue->finder.scratch, order, selection))
        return sc_no_memory(queue->finder.scratch.context);
    queue->finder.times.apply_ns += sc_clock_ns() - start;
    return SC_OK;
}

static int select_pixels(struct sc_queue *queue, const struct sc_pass *pass,
                         const struct sc_selection *selection)
{
    int64_t start = sc_clock_ns();
    if (sc_apply_selection(&queue->finder.scratch, pass, selection))
        return sc_finder_no_memory(&queue->finder, pass->source);
    queue->finder.times.apply_ns += sc_clock_ns() - start;
    return SC_OK;
}

static int apply(struct sc_queue *queue, const struct sc_pass *pass)
{
    struct sc_selection selection;
    int status = sc_finder_selection(&queue->finder, pass, &selection);
    return status ? status : select_pixels(queue, pass, &selection);
}

static int reduce(struct sc_queue *queue, const struct sc_pass *pass,
                  const struct sc_reduction *reductions, int count)
{
    int64_t start = sc_clock_ns();
    for (int i = 0; i < count; i++)
        if (sc_reduce(&queue->finder.scratch, pass->source, &reductions[i]))
            return sc_finder_no_memory(&queue->finder, pass->source);
    queue->finder.times.analyse_ns += sc_clock_ns() - start;
    return SC_OK;
}

static int resample(struct sc_queue *queue, const struct sc_pass *pass, const struct sc_mesh *mesh)
{
    struct sc_finder *finder = &queue->finder;
    int64_t start = sc_clock_ns();
    if (sc_apply_mesh(&finder->scratch, &finder->selection_memory, pass, mesh))
        return sc_finder_no_memory(finder, pass->source);
    queue->finder.times.apply_ns += sc_clock_ns() - start;
    return SC_OK;
}

static int collect(struct sc_queue *queue, sc_stats *stats)
{
    sc_move_times(stats, &queue->finder.times);
    return SC_OK;
}

const struct sc_backend sc_backend_cpu = {
    .name = "cpu",
    .open = open_engine,
    .open_queue = open_queue,
    .close_queue = close_queue,
    .prepare = prepare,
    .search = search,
    .apply = apply,
    .replay = replay,
    .select = select_pixels,
    .reduce = reduce,
    .resample = resample,
    .collect = collect,
};
