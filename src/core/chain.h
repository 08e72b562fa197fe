/* A picture on its way to one result, a step at a time, with its guide beside it. */
#ifndef SC_CORE_CHAIN_H
#define SC_CORE_CHAIN_H

#include "core/mesh.h"
#include "core/worker.h"

/* What was done to one axis: a map if it has bits, and otherwise a mesh. */
struct sc_step {
    enum sc_axis axis;
    struct sc_map map;
    struct sc_mesh mesh;
    int carved; /* the length that a mesh would give if it did not also scale; 0 if it only scales
                 */
};

struct sc_chain {
    struct sc_worker *worker;
    struct sc_findings *findings;
    const sc_picture *picture;
    const sc_picture *guide; /* may be NULL, and may be set to NULL once it is not needed */
    sc_picture *owned_picture, *owned_guide;
    struct sc_step steps[SC_MOST_STEPS];
    int step_count;
};

/* Room for the next step's map or mesh, which lasts as long as the chain. */
static inline struct sc_buffer *sc_chain_memory(struct sc_chain *chain)
{
    return &chain->worker->steps[chain->step_count];
}

int sc_chain_step(struct sc_chain *chain, struct sc_step step);

/* Does nothing if nothing would change. */
int sc_chain_warp(struct sc_chain *chain, enum sc_axis axis, const struct sc_warp *warp,
                  struct sc_finish finish);

/* Searches and removes seams in one request, so that on a device only the result comes back. No
 * step is recorded, and the chain must have no guide. */
int sc_chain_carve(struct sc_chain *chain, struct sc_pass pass);

/* Ends the chain. If `status` is SC_OK the caller gets its picture, and otherwise NULL. */
int sc_chain_end(struct sc_chain *chain, sc_picture **out, int status);

#endif
