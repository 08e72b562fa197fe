/* One frame, from the push until its result is pulled. */
#ifndef SC_CORE_FRAME_H
#define SC_CORE_FRAME_H

#include "core/passes/removal.h"
#include "core/report.h"

struct sc_frame_state {
    sc_picture source, masks[3];                     /* their pixels are borrowed */
    const sc_picture *protect, *remove, *importance; /* each is one of `masks`, or NULL */
    sc_picture *targets; /* a copy of the caller's, for each size; or NULL */
    void *tag;
    int64_t time_us;
    int ramp;
    bool is_only_frame;
    struct sc_saved_analysis saved;
    sc_picture *remains;                /* the source after a removal, or NULL */
    sc_picture *mask, *importance_left; /* at the size of `remains`, or NULL */
    struct sc_resident resident;        /* `remains` or else the source, once it is prepared */
    struct sc_report *report;           /* the result, once it is carved */
};

/* Fills a zeroed state from a map. sc_frame_clear() is due whatever this returns. */
int sc_frame_read_map(struct sc_frame_state *state, struct sc_context *context, const void *map,
                      size_t size);

/* Checks what the caller pushed, and reads its map. The state is zeroed or has had a map.
 * sc_frame_clear() is due whatever this returns. */
int sc_frame_init(struct sc_frame_state *state, struct sc_context *context, const sc_frame *frame);

/* Completes an analysis whose has_subject and has_constraints are set, from the picture and its
 * mask or else from the map. */
int sc_frame_analyse(struct sc_worker *worker, struct sc_frame_state *state,
                     struct sc_analysis *analysis);

/* Completes an analysis from the frame's saved map. */
int sc_frame_recall(struct sc_frame_state *state, struct sc_context *context,
                    struct sc_analysis *analysis);

/* Plans and renders each size, and then releases all but the results. `plans` has one for each
 * size, made from `analysis` among others. If both are NULL, the frame stands on its own. A stream
 * that only analyses makes no size. */
int sc_frame_carve(struct sc_worker *worker, struct sc_frame_state *state,
                   const struct sc_analysis *analysis, struct sc_plan *plans);

void sc_frame_clear(struct sc_frame_state *state);

/* The rest is in frame_removal.c. */

/* Makes the mask, and removes what is marked. `memory` is NULL for a frame on its own. */
int sc_frame_prepare(struct sc_worker *worker, struct sc_frame_state *state,
                     struct sc_removal_memory *memory);

/* Where a box of the source lies after any removal by seams. */
sc_box sc_box_after_removal(const struct sc_frame_state *state, const struct sc_context *context,
                            sc_box box);

/* Adds the objects that a removal harmed: deformed if by seams, and otherwise cut. */
void sc_add_removal_faults(struct sc_verdict *verdict, const struct sc_frame_state *state,
                           const struct sc_context *context);

#endif
