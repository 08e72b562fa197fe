/* Sends each task of a stream to the device or to the CPU. When the device fails, work that may
 * fall back is simply done again: core still has every input. */
#ifndef SC_CORE_BACKEND_DISPATCH_H
#define SC_CORE_BACKEND_DISPATCH_H

#include "core/backend/leases.h"
#include "core/backend/queues.h"

struct sc_dispatch {
    struct sc_context *context;
    struct sc_queues cpu;
    /* It has no device under the cpu backend, and no backend until it joins the device. */
    struct sc_tenant tenant;
    bool owns_device;
    const char *reason;
    int frames_in_flight, most_in_flight; /* the first changes, unless the stream is steady */
    atomic_bool is_offered, device_used, device_failed, is_let_go;
    /* Frames that no task has begun, and how many of the last are quicker done on the CPU. */
    _Atomic int64_t frames_left, tail;
    atomic_int residents_held;
};

/* Only under `auto` may a stream go on without its device. */
static inline bool sc_is_automatic(const struct sc_dispatch *dispatch)
{
    return dispatch->context->params.backend == SC_BACKEND_AUTO;
}

/* Where one task runs: it keeps a queue of the device's from its first pass to its end. */
struct sc_route {
    bool is_chosen;
    struct sc_lease *lease;       /* NULL on the CPU */
    struct sc_resident *resident; /* the frame whose copy the task has used */
    uint64_t results;             /* the number of the one that the queue holds */
};

/* A picture that was to stay on the device is lost, so the caller of sc_dispatch_run() must redo
 * the steps from its last picture on the host. The library never returns this. */
#define SC_ERESTART (-101)

/* Whether the task's passes now go to the device. Returns a failure, 0 or 1. */
int sc_dispatch_choose(struct sc_dispatch *dispatch, struct sc_route *route);

/* Returns once whatever the operation writes on the host is there. */
int sc_dispatch_run(struct sc_dispatch *dispatch, struct sc_route *route,
                    const struct sc_operation *operation, sc_stats *stats);

/* Ends a task, and leaves the route fit for another. */
void sc_dispatch_end_task(struct sc_dispatch *dispatch, struct sc_route *route);

/* Between a frame's tasks: keeps its copy on the device if that has room, or else drops it. */
void sc_dispatch_hold(struct sc_dispatch *dispatch, struct sc_resident *resident);
void sc_dispatch_drop(struct sc_dispatch *dispatch, struct sc_resident *resident);

/* Warns and returns SC_OK if the stream may go on without its device, and fails otherwise. */
int sc_dispatch_lose_device(struct sc_dispatch *dispatch);

#endif
