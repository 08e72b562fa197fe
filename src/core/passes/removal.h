/* Takes the marked pixels out of a frame, by as many whole seams as the stream has settled on. */
#ifndef SC_CORE_PASSES_REMOVAL_H
#define SC_CORE_PASSES_REMOVAL_H

#include "core/passes/draft.h"
#include "core/passes/obstacles.h"

/* What a steady stream remembers of the frame before. Starts zeroed. */
struct sc_removal_memory {
    sc_picture *mask;
    struct sc_buffer kept;
    struct sc_obstacles obstacles;
    int surveys_to_wait; /* 1 after a search that found no better seams */
    bool is_blocked;     /* the seams in `kept` cut protected pixels */
};

/* Adds the first step. `memory` is NULL for a frame on its own. */
int sc_draft_removal(struct sc_draft *draft, struct sc_removal_memory *memory, int64_t time_us);

/* The step that sc_draft_removal() took, from the records that it left. */
struct sc_step sc_removal_step(const struct sc_context *context,
                               const struct sc_saved_analysis *saved);

void sc_removal_memory_free(struct sc_removal_memory *memory);

#endif
