/* The heterogeneous backend. The device makes every pass over a whole picture: luma, the gradient
 * and the first table of costs, and at the end the resize. The CPU does what follows a seam. While
 * one queue waits for the device, others search. */
#include <stdlib.h>
#include <string.h>

#include "core/backend/cuda_module.h"
#include "cpu/finder.h"

struct sc_queue {
    const struct sc_cuda_module *cuda;
    struct sc_queue *device; /* the gpu backend's kind of queue, which only that may look into */
    struct sc_finder finder;
};

static void open_engine(struct sc_engine *engine)
{
    engine->cuda->gpu.open(engine);
    /* What a search works on comes down, and the finder keeps as much again. */
    if (engine->sizes.staging < engine->sizes.work) {
        engine->queue_memory += engine->sizes.work - engine->sizes.staging;
        engine->sizes.staging = engine->sizes.work;
    }
    engine->queue_memory += engine->sizes.work;
}

static int open_queue(struct sc_queue **out, const struct sc_engine *engine)
{
    struct sc_queue *queue = *out = calloc(1, sizeof *queue);
    if (!queue)
        return sc_no_memory(engine->context);
    queue->cuda = engine->cuda;
    return queue->cuda->gpu.open_queue(&queue->device, engine);
}

static int lend_queue(struct sc_queue *queue, const struct sc_engine *engine)
{
    sc_finder_init(&queue->finder, engine->context);
    return queue->cuda->gpu.lend_queue(queue->device, engine);
}

static int close_queue(struct sc_queue *queue, struct sc_context *context)
{
    int status = queue->device ? queue->cuda->gpu.close_queue(queue->device, context) : SC_OK;
    sc_finder_free(&queue->finder);
    free(queue);
    return status;
}

static int prepare(struct sc_queue *queue, const struct sc_pass *pass)
{
    int status = queue->cuda->gpu.prepare(queue->device, pass);
    return status ? status : sc_finder_begin(&queue->finder, pass);
}

static void copy_plane(const struct sc_plane *to, const struct sc_plane *from)
{
    for (int y = 0; y < to->height; y++)
        memcpy(sc_plane_row(to, y), sc_plane_row(from, y), (size_t)to->width);
}

/* Near a seam the CPU takes gradients from the luma in registers, which is quicker than keeping a
 * plane of them up to date. So the device's gradient comes down summed, as costs. */
static int search(struct sc_queue *queue, const struct sc_pass *pass)
{
    struct sc_first_pass first;
    int status = queue->cuda->first_pass(queue->device, queue->finder.search.split, &first);
    if (status)
        return status;
    int64_t start = sc_clock_ns();
    copy_plane(&queue->finder.search.luma, &first.luma);
    copy_plane(&queue->finder.search.weights, &first.weights);
    sc_search_set_costs(&queue->finder.search, first.costs, first.luma.stride, first.biases);
    queue->finder.times.download_ns += sc_clock_ns() - start;
    return sc_finder_search(&queue->finder, pass);
}

static int apply(struct sc_queue *queue, const struct sc_pass *pass)
{
    struct sc_selection selection;
    int status = sc_finder_selection(&queue->finder, pass, &selection);
    return status ? status : queue->cuda->apply_selection(queue->device, pass, &selection);
}

static int select_pixels(struct sc_queue *queue, const struct sc_pass *pass,
                         const struct sc_selection *selection)
{
    return queue->cuda->gpu.select(queue->device, pass, selection);
}

static int reduce(struct sc_queue *queue, const struct sc_pass *pass,
                  const struct sc_reduction *reductions, int count)
{
    return queue->cuda->gpu.reduce(queue->device, pass, reductions, count);
}

static int resample(struct sc_queue *queue, const struct sc_pass *pass, const struct sc_mesh *mesh)
{
    return queue->cuda->gpu.resample(queue->device, pass, mesh);
}

static int collect(struct sc_queue *queue, sc_stats *stats)
{
    sc_move_times(stats, &queue->finder.times);
    return queue->cuda->gpu.collect(queue->device, stats);
}

const struct sc_backend sc_backend_het = {
    .name = "het",
    .open = open_engine,
    .open_queue = open_queue,
    .lend_queue = lend_queue,
    .close_queue = close_queue,
    .prepare = prepare,
    .search = search,
    .apply = apply,
    .select = select_pixels,
    .reduce = reduce,
    .resample = resample,
    .collect = collect,
};
