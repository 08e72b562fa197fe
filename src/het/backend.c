/* The heterogeneous backend. A frame goes up once and its luma comes down; the CPU searches; the
 * map goes up and the result comes down. While one lane waits for the device, others search. */
#include <stdlib.h>

#include "core/cuda_module.h"
#include "cpu/finder.h"

/* Lanes beyond one for each CPU thread, to be on the device while those search. */
#define SPARE_LANES 2

struct het_lane {
    const struct sc_cuda_module *cuda;
    struct sc_lane *device;
    struct sc_finder finder;
    sc_stats times;
};

static struct het_lane *het_lane(struct sc_lane *lane)
{
    return (struct het_lane *)lane;
}

static int open_engine(struct sc_engine *engine, const sc_picture *shape)
{
    int status = engine->cuda->gpu.open(engine, shape);
    engine->lanes = sc_min(engine->lanes, engine->context->params.threads + SPARE_LANES);
    engine->frames_in_flight = 2 * engine->lanes;
    return status;
}

static int close_engine(struct sc_engine *engine)
{
    return engine->cuda->gpu.close(engine);
}

static int open_lane(struct sc_lane **out, const struct sc_engine *engine)
{
    struct het_lane *lane = calloc(1, sizeof *lane);
    *out = (struct sc_lane *)lane;
    if (!lane)
        return sc_no_memory(engine->context);
    lane->cuda = engine->cuda;
    sc_finder_init(&lane->finder, engine->context);
    return lane->cuda->gpu.open_lane(&lane->device, engine);
}

static int close_lane(struct sc_lane *opaque)
{
    struct het_lane *lane = het_lane(opaque);
    int status = lane->device ? lane->cuda->gpu.close_lane(lane->device) : SC_OK;
    sc_finder_free(&lane->finder);
    free(lane);
    return status;
}

static int analyse(struct sc_lane *opaque, const struct sc_pass *pass)
{
    struct het_lane *lane = het_lane(opaque);
    int status = lane->cuda->gpu.analyse(lane->device, pass);
    return status ? status : sc_finder_begin(&lane->finder, pass);
}

/* The CPU's kernels take gradients from the luma in registers, which is quicker than keeping a
 * second plane up to date, so only the luma comes down. */
static int search(struct sc_lane *opaque, const struct sc_pass *pass)
{
    struct het_lane *lane = het_lane(opaque);
    int status = lane->cuda->fetch_luma(lane->device, &lane->finder.search.luma);
    int64_t start = sc_clock_ns();
    if (!status)
        status = sc_finder_search(&lane->finder, pass);
    lane->times.search_ns += sc_clock_ns() - start;
    return status;
}

static int apply(struct sc_lane *opaque, const struct sc_pass *pass)
{
    struct het_lane *lane = het_lane(opaque);
    int64_t start = sc_clock_ns();
    struct sc_map map;
    int status = sc_finder_map(&lane->finder, pass, &map);
    lane->times.apply_ns += sc_clock_ns() - start;
    return status ? status : lane->cuda->apply_map(lane->device, pass, &map);
}

static int select_pixels(struct sc_lane *opaque, const struct sc_pass *pass,
                         const struct sc_map *map)
{
    struct het_lane *lane = het_lane(opaque);
    return lane->cuda->gpu.select(lane->device, pass, map);
}

static int reduce(struct sc_lane *opaque, const sc_picture *source,
                  const struct sc_reduction *reductions, int count)
{
    struct het_lane *lane = het_lane(opaque);
    return lane->cuda->gpu.reduce(lane->device, source, reductions, count);
}

static int resample(struct sc_lane *opaque, const struct sc_pass *pass, const struct sc_mesh *mesh)
{
    struct het_lane *lane = het_lane(opaque);
    return lane->cuda->gpu.resample(lane->device, pass, mesh);
}

static int collect(struct sc_lane *opaque, sc_stats *stats)
{
    struct het_lane *lane = het_lane(opaque);
    sc_move_times(stats, &lane->times);
    return lane->cuda->gpu.collect(lane->device, stats);
}

const struct sc_backend sc_backend_het = {
    .name = "het",
    .open = open_engine,
    .close = close_engine,
    .open_lane = open_lane,
    .close_lane = close_lane,
    .analyse = analyse,
    .search = search,
    .apply = apply,
    .select = select_pixels,
    .reduce = reduce,
    .resample = resample,
    .collect = collect,
};
