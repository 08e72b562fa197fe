/* One frame, from the push until its result is pulled, and what is done to it before any size. */
#ifndef SC_CORE_FRAME_H
#define SC_CORE_FRAME_H

#include "core/analyse/analysis.h"
#include "core/plan/removal.h"

struct sc_frame_state {
    sc_picture source, protect, remove; /* borrowed; a mask that is absent has no width */
    int64_t time_us;
    int ramp;
    bool is_only_frame;
    struct sc_saved_analysis saved;
    sc_picture *remains; /* of the source after a removal, or NULL */
    sc_picture *mask;    /* at that size, or NULL */

    sc_picture *pictures[SC_MOST_SIZES], *energy_view, *seams_view;
    void *map;
    size_t map_size;
};

static inline const sc_picture *sc_frame_picture(const struct sc_frame_state *state)
{
    return state->remains ? state->remains : &state->source;
}

/* Checks what the caller pushed, and reads its map. sc_frame_clear() is due whatever this returns.
 */
int sc_frame_init(struct sc_frame_state *state, struct sc_context *context, const sc_frame *frame);

/* Makes the mask, and removes what is marked. `memory` is NULL for a frame on its own. */
int sc_frame_prepare(struct sc_worker *worker, struct sc_frame_state *state,
                     struct sc_removal_memory *memory);

/* Completes an analysis whose has_constraints is set, from the picture and its mask or else from
 * the map.
 */
int sc_frame_analyse(struct sc_worker *worker, struct sc_frame_state *state,
                     struct sc_analysis *analysis);

/* The locks along an axis of a picture of this size, or NULL if nothing is protected. */
const struct sc_record *sc_frame_locks(const struct sc_frame_state *state, const sc_picture *shape,
                                       enum sc_axis axis);

/* Writes the map if one is wanted, and releases all but the results. */
int sc_frame_conclude(struct sc_context *context, struct sc_frame_state *state);

/* Releases everything, results included. */
void sc_frame_clear(struct sc_frame_state *state);

#endif
