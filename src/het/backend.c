/* The heterogeneous backend. A frame goes up once and its luma comes down; the CPU searches; the
 * selection goes up and the result comes down. While one queue waits for the device, others search.
 */
#include <stdlib.h>

#include "core/backend/cuda_module.h"
#include "cpu/finder.h"

/* Queues beyond one for each CPU thread, to be on the device while those search. */
#define SPARE_QUEUES 2

struct het_queue {
    const struct sc_cuda_module *cuda;
    struct sc_queue *device;
    struct sc_finder finder;
    sc_stats times;
};

static struct het_queue *het_queue(struct sc_queue *queue)
{
    return (struct het_queue *)queue;
}

static int open_engine(struct sc_engine *engine, const sc_picture *shape)
{
    int status = engine->cuda->gpu.open(engine, shape);
    engine->queues = sc_min(engine->queues, engine->context->params.threads + SPARE_QUEUES);
    engine->frames_in_flight = 2 * engine->queues;
    return status;
}

static int close_engine(struct sc_engine *engine)
{
    return engine->cuda->gpu.close(engine);
}

static int open_queue(struct sc_queue **out, const struct sc_engine *engine)
{
    struct het_queue *queue = calloc(1, sizeof *queue);
    *out = (struct sc_queue *)queue;
    if (!queue)
        return sc_no_memory(engine->context);
    queue->cuda = engine->cuda;
    sc_finder_init(&queue->finder, engine->context);
    return queue->cuda->gpu.open_queue(&queue->device, engine);
}

static int close_queue(struct sc_queue *opaque)
{
    struct het_queue *queue = het_queue(opaque);
    int status = queue->device ? queue->cuda->gpu.close_queue(queue->device) : SC_OK;
    sc_finder_free(&queue->finder);
    free(queue);
    return status;
}

static int prepare(struct sc_queue *opaque, const struct sc_pass *pass)
{
    struct het_queue *queue = het_queue(opaque);
    int status = queue->cuda->gpu.prepare(queue->device, pass);
    return status ? status : sc_finder_begin(&queue->finder, pass);
}

/* The CPU's kernels take gradients from the luma in registers, which is quicker than keeping a
 * second plane up to date, so only the luma comes down. */
static int search(struct sc_queue *opaque, const struct sc_pass *pass)
{
    struct het_queue *queue = het_queue(opaque);
    int status = queue->cuda->fetch_luma(queue->device, &queue->finder.search.luma);
    int64_t start = sc_clock_ns();
    if (!status)
        status = sc_finder_search(&queue->finder, pass);
    queue->times.search_ns += sc_clock_ns() - start;
    return status;
}

static int apply(struct sc_queue *opaque, const struct sc_pass *pass)
{
    struct het_queue *queue = het_queue(opaque);
    int64_t start = sc_clock_ns();
    struct sc_selection selection;
    int status = sc_finder_selection(&queue->finder, pass, &selection);
    queue->times.apply_ns += sc_clock_ns() - start;
    return status ? status : queue->cuda->apply_selection(queue->device, pass, &selection);
}

static int select_pixels(struct sc_queue *opaque, const struct sc_pass *pass,
                         const struct sc_selection *selection)
{
    struct het_queue *queue = het_queue(opaque);
    return queue->cuda->gpu.select(queue->device, pass, selection);
}

static int reduce(struct sc_queue *opaque, const sc_picture *source,
                  const struct sc_reduction *reductions, int count)
{
    struct het_queue *queue = het_queue(opaque);
    return queue->cuda->gpu.reduce(queue->device, source, reductions, count);
}

static int resample(struct sc_queue *opaque, const struct sc_pass *pass, const struct sc_mesh *mesh)
{
    struct het_queue *queue = het_queue(opaque);
    return queue->cuda->gpu.resample(queue->device, pass, mesh);
}

static int collect(struct sc_queue *opaque, sc_stats *stats)
{
    struct het_queue *queue = het_queue(opaque);
    sc_move_times(stats, &queue->times);
    return queue->cuda->gpu.collect(queue->device, stats);
}

const struct sc_backend sc_backend_het = {
    .name = "het",
    .open = open_engine,
    .close = close_engine,
    .open_queue = open_queue,
    .close_queue = close_queue,
    .prepare = prepare,
    .search = search,
    .apply = apply,
    .select = select_pixels,
    .reduce = reduce,
    .resample = resample,
    .collect = collect,
};
