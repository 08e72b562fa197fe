/* One frame, from the push until its result is pulled, and what is done to it before any size. */
#ifndef SC_CORE_WORK_H
#define SC_CORE_WORK_H

#include "core/removal.h"
#include "core/sketch.h"

struct sc_work {
    sc_picture source, protect, remove; /* borrowed; a mask that is absent has no width */
    int64_t time_us;
    int ramp;
    bool is_only_frame;
    struct sc_findings findings;
    sc_picture *remains; /* of the source after a removal, or NULL */
    sc_picture *guide;   /* at that size, or NULL */

    sc_picture *pictures[SC_MOST_SIZES], *energy_view, *seams_view;
    void *map;
    size_t map_size;
};

static inline const sc_picture *sc_work_picture(const struct sc_work *work)
{
    return work->remains ? work->remains : &work->source;
}

/* Checks what the caller pushed, and reads its map. sc_work_clear() is due whatever this returns.
 */
int sc_work_init(struct sc_work *work, struct sc_context *context, const sc_frame *frame);

/* Makes the guide, and removes what is marked. `memory` is NULL for a frame on its own. */
int sc_work_prepare(struct sc_worker *worker, struct sc_work *work,
                    struct sc_removal_memory *memory);

/* Completes a sketch whose has_claims is set, from the picture and its guide or else from the map.
 */
int sc_work_sketch(struct sc_worker *worker, struct sc_work *work, struct sc_sketch *sketch);

/* The locks along an axis of a picture of this size, or NULL if nothing is protected. */
const struct sc_finding *sc_work_locks(const struct sc_work *work, const sc_picture *shape,
                                       enum sc_axis axis);

/* Writes the map if one is wanted, and releases all but the results. */
int sc_work_conclude(struct sc_context *context, struct sc_work *work);

/* Releases everything, results included. */
void sc_work_clear(struct sc_work *work);

#endif
