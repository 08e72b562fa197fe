/* A picture on its way to one result, a step at a time, with its mask beside it. */
#ifndef SC_CORE_RENDER_RENDER_H
#define SC_CORE_RENDER_RENDER_H

#include "core/backend/worker.h"
#include "core/render/warp_mesh.h"

/* What was done to one axis: a selection if it has bits, and otherwise a mesh. */
struct sc_step {
    enum sc_axis axis;
    struct sc_selection selection;
    struct sc_mesh mesh;
    int carved; /* the length that a mesh would give if it did not also scale; 0 if it only scales
                 */
};

struct sc_chain {
    struct sc_worker *worker;
    struct sc_saved_analysis *saved;
    const sc_picture *picture;
    const sc_picture *mask; /* may be NULL, and may be set to NULL once it is not needed */
    sc_picture *owned_picture, *owned_mask;
    struct sc_step steps[SC_MAX_STEPS];
    int step_count;
};

/* Room for the next step's selection or mesh, which lasts as long as the chain. */
static inline struct sc_buffer *sc_chain_memory(struct sc_chain *chain)
{
    return &chain->worker->steps[chain->step_count];
}

int sc_chain_step(struct sc_chain *chain, struct sc_step step);

/* Does nothing if nothing would change. */
int sc_chain_warp(struct sc_chain *chain, enum sc_axis axis, const struct sc_warp *warp,
                  struct sc_finish finish);

/* Searches and removes seams in one request, so that on a device only the result comes back. No
 * step is recorded, and the chain must have no mask. */
int sc_chain_carve(struct sc_chain *chain, struct sc_pass pass);

/* Ends the chain. If `status` is SC_OK the caller gets its picture, and otherwise NULL. */
int sc_chain_end(struct sc_chain *chain, sc_picture **out, int status);

#endif
