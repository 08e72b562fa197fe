/* Profiles, the straight part of a carving: a window, and a scale for each of its columns. */
#ifndef SC_CORE_PLAN_PROFILE_H
#define SC_CORE_PLAN_PROFILE_H

#include "core/plan/cost.h"
#include "core/plan/warp.h"

struct sc_profile {
    float first, span; /* as shares of the picture */
    int count;
    float scales[SC_BINS]; /* of so many equal parts of the window */
};

struct sc_profile sc_even_profile(float span, float length);

/* Finds the cheapest profile that the goal allows. */
int sc_find_profile(struct sc_worker *worker, struct sc_profile *profile,
                    const struct sc_columns *columns, const struct sc_goal *goal);

float sc_profile_cost(const struct sc_profile *profile, const struct sc_columns *columns);

/* The part of a profile's cost that is for changes of scale, without bent lines. */
float sc_profile_kinks(const struct sc_profile *profile, const struct sc_columns *columns);

/* Where the edges of the bins land, with its window at `first`. */
void sc_land_profile(float edges[SC_BINS + 1], const struct sc_profile *profile, float first);

/* Tabulates what the profile does to each column, with its window at `first`. */
void sc_lay_profile(struct sc_straight_window *window, const struct sc_profile *profile,
                    const struct sc_terms *terms, float first);

/* Interpolates from `from` at share 0 to `to` at 1, for a result of `length`. */
struct sc_profile sc_blend_profiles(const struct sc_profile *from, const struct sc_profile *to,
                                    float share, float length);

/* Applies a profile after a landing. `length` is the result's, as a fraction of the source. */
void sc_follow_profile(struct sc_landing *landing, const struct sc_profile *profile, float length);

/* The window starts on an even pixel, if there is one to spare, so that chroma is copied too.
 * Unless it is gliding, and would judder, its parts are moved onto whole pixels. */
void sc_warp_of_profile(struct sc_warp *warp, const struct sc_profile *profile,
                        const struct sc_problem *problem, bool is_gliding);

#endif
