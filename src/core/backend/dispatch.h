/* Sends a stream's work to its device if it has one, and otherwise to the CPU. When the device
 * fails, work that may fall back is simply done again: core still has every input. */
#ifndef SC_CORE_BACKEND_DISPATCH_H
#define SC_CORE_BACKEND_DISPATCH_H

#include "core/backend/queues.h"

struct sc_dispatch {
    struct sc_context *context;
    struct sc_queues cpu, device;
    const char *device_name; /* NULL unless work was meant for the device */
    const char *reason;
    int frames_in_flight;
    atomic_bool device_failed;
};

int sc_dispatch_run(struct sc_dispatch *dispatch, const struct sc_operation *operation,
                    sc_stats *stats);

/* Warns and returns SC_OK if the stream may go on without its device, and fails otherwise. */
int sc_dispatch_lose_device(struct sc_dispatch *dispatch);

/* Releases the device after the last operation. May be called again. */
int sc_dispatch_finish(struct sc_dispatch *dispatch);

/* Sets the backend's name and the reason for it. */
void sc_dispatch_describe(const struct sc_dispatch *dispatch, sc_stats *stats);

/* Accepts one that is only zeroed. */
void sc_dispatch_destroy(struct sc_dispatch *dispatch);

#endif
