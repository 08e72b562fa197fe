/* Stands in for the generated tables in a build with CASCADES=none. */
#include "core/backend/cascade.h"

/* With no feature to earn its threshold, no window passes. */
static const struct sc_stage impassable = {.feature_count = 0, .threshold = 1};
static const struct sc_feature unused;

#define BLIND_CASCADE                                                                              \
    {                                                                                              \
        .width = 24, .height = 24, .stage_count = 1, .stages = &impassable, .features = &unused    \
    }

const struct sc_cascade sc_cascade_frontal = BLIND_CASCADE;
const struct sc_cascade sc_cascade_frontal_strict = BLIND_CASCADE;
const struct sc_cascade sc_cascade_profile = BLIND_CASCADE;
const struct sc_cascade sc_cascade_profile_mirrored = BLIND_CASCADE;
