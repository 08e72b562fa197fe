/* What two analyses of a video tell together. */
#ifndef SC_CORE_ANALYSE_MOTION_H
#define SC_CORE_ANALYSE_MOTION_H

#include "core/analyse/analysis.h"

/* With `weigh_motion`, what has moved against the background becomes more important in `now`. */
struct sc_change sc_follow_frame(struct sc_analysis *now, const struct sc_analysis *before,
                                 bool weigh_motion);

/* Whether much of the detail of `earlier` stands in the same place in `later`. */
bool sc_is_same_view(const struct sc_analysis *earlier, const struct sc_analysis *later);

#endif
