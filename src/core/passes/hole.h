/* Takes the marked pixels out of a photo, and fills their hole in place. */
#ifndef SC_CORE_PASSES_HOLE_H
#define SC_CORE_PASSES_HOLE_H

#include "core/analyse/saved_analysis.h"

/* Adds the records of the fill, if anything is marked. `mask` is from sc_make_mask(). */
int sc_plan_fill(struct sc_worker *worker, struct sc_saved_analysis *saved,
                 const sc_picture *source, const sc_picture *mask);

/* Gives the picture that those records fill, for the caller to release with sc_picture_free(); or
 * NULL if there are none. */
int sc_apply_fill(struct sc_context *context, sc_picture **out,
                  const struct sc_saved_analysis *saved, const sc_picture *source);

#endif
