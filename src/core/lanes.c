#include "core/lanes.h"

#include <stdlib.h>

int sc_lanes_open(struct sc_lanes *lanes, const struct sc_backend *backend, struct sc_engine engine,
                  const sc_picture *shape)
{
    *lanes = (struct sc_lanes){.backend = backend,
                               .engine = engine,
                               .lock = PTHREAD_MUTEX_INITIALIZER,
                               .lane_freed = PTHREAD_COND_INITIALIZER};
    int status = backend->open(&lanes->engine, shape);
    if (status)
        return status;
    lanes->limit = lanes->engine.lanes;
    lanes->idle = calloc((size_t)lanes->limit, sizeof(struct sc_lane *));
    return lanes->idle ? SC_OK : sc_no_memory(engine.context);
}

int sc_lanes_close(struct sc_lanes *lanes)
{
    if (!lanes->backend)
        return SC_OK;
    int status = SC_OK;
    while (lanes->idle_count) {
        int closed = lanes->backend->close_lane(lanes->idle[--lanes->idle_count]);
        status = status ? status : closed;
    }
    int closed = lanes->backend->close(&lanes->engine);
    free(lanes->idle);
    pthread_cond_destroy(&lanes->lane_freed);
    pthread_mutex_destroy(&lanes->lock);
    lanes->backend = NULL;
    return status ? status : closed;
}

/* Returns NULL if the caller is to open a new one. Sets `alone` if no other can exist meanwhile. */
static struct sc_lane *take_lane(struct sc_lanes *lanes, bool *alone)
{
    pthread_mutex_lock(&lanes->lock);
    while (!lanes->idle_count && lanes->open_count >= lanes->limit)
        pthread_cond_wait(&lanes->lane_freed, &lanes->lock);
    struct sc_lane *lane = lanes->idle_count ? lanes->idle[--lanes->idle_count] : NULL;
    lanes->open_count += !lane;
    *alone = !lane && lanes->limit == 1;
    pthread_mutex_unlock(&lanes->lock);
    return lane;
}

/* NULL stands for a lane that has been closed. */
static void return_lane(struct sc_lanes *lanes, struct sc_lane *lane, bool was_full)
{
    pthread_mutex_lock(&lanes->lock);
    if (lane)
        lanes->idle[lanes->idle_count++] = lane;
    else
        lanes->open_count--;
    if (was_full)
        lanes->limit = sc_clamp(lanes->open_count, 1, lanes->limit);
    pthread_cond_signal(&lanes->lane_freed);
    pthread_mutex_unlock(&lanes->lock);
}

static int submit(const struct sc_backend *backend, struct sc_lane *lane,
                  const struct sc_request *request)
{
    const struct sc_pass *pass = request->pass;
    if (request->reductions)
        return backend->reduce(lane, pass->source, request->reductions, request->reduction_count);
    if (request->order)
        return backend->replay(lane, request->order, request->map);
    if (request->map)
        return backend->select(lane, pass, request->map);
    if (request->mesh)
        return backend->resample(lane, pass, request->mesh);
    int status = backend->analyse(lane, pass);
    if (!status)
        status = backend->search(lane, pass);
    return status || !pass->target ? status : backend->apply(lane, pass);
}

int sc_lanes_run(struct sc_lanes *lanes, const struct sc_request *request, sc_stats *stats)
{
    const struct sc_backend *backend = lanes->backend;
    for (;;) {
        bool alone;
        struct sc_lane *lane = take_lane(lanes, &alone);
        int status = lane ? SC_OK : backend->open_lane(&lane, &lanes->engine);
        if (!status)
            status = submit(backend, lane, request);
        if (!status)
            status = backend->collect(lane, stats);
        /* Closing is what abandons the work that a failed lane still has queued. */
        if (status && lane && backend->close_lane(lane) && status == SC_EDEVICE_FULL)
            status = SC_EDEVICE;
        return_lane(lanes, status ? NULL : lane, status == SC_EDEVICE_FULL);
        if (status != SC_EDEVICE_FULL)
            return status;
        if (alone) {
            sc_note_fault(lanes->engine.context, "too little GPU memory for one frame", NULL);
            return SC_EDEVICE;
        }
    }
}
