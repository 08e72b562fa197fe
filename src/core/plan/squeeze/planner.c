/* The planners that squeeze seams, the cheapest most, rather than remove them. */
#include "core/plan/layout.h"
#include "core/plan/squeeze/temporal.h"

const struct sc_planner sc_planner_warp = {
    .detectors = SC_DETECT_SUBJECT,
    .lay_out = sc_squeeze_steadily,
    .track_size = sizeof(struct sc_squeeze_track),
    .plan = sc_follow_layout,
};

const struct sc_planner sc_planner_steady_classic = {
    .cuts_rigidly = true,
    .lay_out = sc_squeeze_steadily,
    .track_size = sizeof(struct sc_squeeze_track),
    .plan = sc_follow_layout,
};
