/* Closes a hole in a frame of a video at the same size: the ground on either side is drawn in over
 * it, and the rest of the scene stays where it was. */
#ifndef SC_CORE_PASSES_PINCH_H
#define SC_CORE_PASSES_PINCH_H

#include "core/passes/obstacles.h"

/* Adds the records that sc_apply_pinch() follows. */
int sc_plan_pinch(struct sc_worker *worker, struct sc_saved_analysis *saved,
                  const sc_picture *source, const sc_picture *mask, const struct sc_obstacles *all);

bool sc_has_pinch(const struct sc_saved_analysis *saved, const sc_picture *source);

/* Leaves *out alone if the records have no pinch. Otherwise the caller releases it. */
int sc_apply_pinch(struct sc_worker *worker, sc_picture **out,
                   const struct sc_saved_analysis *saved, const sc_picture *source);

#endif
