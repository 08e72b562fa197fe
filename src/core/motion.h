/* What two sketches of a video tell together. */
#ifndef SC_CORE_MOTION_H
#define SC_CORE_MOTION_H

#include "core/sketch.h"

/* Returns whether `now` starts a new shot. If not, what moved against the ground since `before`
 * becomes more important in `now`, unless `weigh_motion` is false. */
bool sc_follow_frame(struct sc_sketch *now, const struct sc_sketch *before, bool weigh_motion);

/* Whether much of the detail of `earlier` stands in the same place in `later`. */
bool sc_is_same_view(const struct sc_sketch *earlier, const struct sc_sketch *later);

#endif
