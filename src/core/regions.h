/* A frame's masks, merged into one guide: an 8-bit grey picture that is carved along with it. */
#ifndef SC_CORE_REGIONS_H
#define SC_CORE_REGIONS_H

#include "core/findings.h"
#include "core/sketch.h"

/* Why `mask` is no mask for a picture of this size, or NULL if it is one, or is NULL. */
const char *sc_mask_fault(const sc_picture *mask, int width, int height);

/* Either mask may be NULL. On success the caller releases *out with sc_picture_free(). */
int sc_make_guide(struct sc_context *context, sc_picture **out, const sc_picture *protect,
                  const sc_picture *remove);

/* Raises and lowers the importance of the cells that the guide covers. */
void sc_mark_regions(struct sc_sketch *sketch, const sc_picture *guide);

/* Adds the stretches of each axis that hold protected pixels, as SC_FINDING_LOCKS. */
int sc_find_locks(struct sc_worker *worker, struct sc_findings *findings, const sc_picture *guide);

#endif
