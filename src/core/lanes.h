/* An open backend and its lanes, for any number of threads. */
#ifndef SC_CORE_LANES_H
#define SC_CORE_LANES_H

#include "core/backend.h"

/* Reductions of the pass's source, or else an order to replay into a map, or else a map or a mesh
 * to apply, or else whole seams. */
struct sc_request {
    const struct sc_pass *pass;
    const struct sc_order *order;
    const struct sc_map *map;
    const struct sc_mesh *mesh;
    const struct sc_reduction *reductions;
    int reduction_count;
};

/* Zeroed, it is closed. */
struct sc_lanes {
    const struct sc_backend *backend;
    struct sc_engine engine;
    pthread_mutex_t lock;
    pthread_cond_t lane_freed;
    struct sc_lane **idle;
    int idle_count, open_count, limit;
};

/* sc_lanes_close() is due whatever this returns. */
int sc_lanes_open(struct sc_lanes *lanes, const struct sc_backend *backend, struct sc_engine engine,
                  const sc_picture *shape);

/* Returns when the work is done. A device that is full is left with fewer lanes, and fails only if
 * it has no room for one. */
int sc_lanes_run(struct sc_lanes *lanes, const struct sc_request *request, sc_stats *stats);

/* No request may be running. */
int sc_lanes_close(struct sc_lanes *lanes);

#endif
