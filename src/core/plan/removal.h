/* Takes the marked pixels out of a frame, by as many whole seams as the stream has settled on. */
#ifndef SC_CORE_PLAN_REMOVAL_H
#define SC_CORE_PLAN_REMOVAL_H

#include "core/render/render.h"

/* What a steady stream remembers of the frame before. Starts zeroed. */
struct sc_removal_memory {
    sc_picture *mask;
    struct sc_buffer kept;
};

/* The chain is at its start. `memory` is NULL for a frame on its own. */
int sc_remove_marked(struct sc_chain *chain, struct sc_removal_memory *memory);

/* The step that sc_remove_marked() took, from the records that it left. */
struct sc_step sc_removal_step(const struct sc_context *context,
                               const struct sc_saved_analysis *saved);

void sc_removal_memory_free(struct sc_removal_memory *memory);

#endif
