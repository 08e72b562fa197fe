/* Seams for the default look: the engine on the miniature, with the subject map as weights. */
#ifndef SC_CORE_PLAN_SEAM_SEARCH_H
#define SC_CORE_PLAN_SEAM_SEARCH_H

#include "core/plan/cost.h"
#include "core/plan/seam_set.h"

/* Searches a window of `span` pixels from `first`, and makes the cheapest layout of it: whole
 * seams, and an even squeeze for the rest, which with `only_seams` is by whole pixels too. The
 * layout has no span if protected things leave no way. */
int sc_find_seams(struct sc_worker *worker, struct sc_seam_layout *seams,
                  const struct sc_problem *problem, const struct sc_cost_map *map, int first,
                  int span, bool only_seams);

/* For a bent warp of the whole picture. */
int sc_find_smooth_seams(struct sc_worker *worker, struct sc_seam_layout *seams,
                         const struct sc_problem *problem, const struct sc_cost_map *map);

/* Of its first set. */
void sc_land_seams(struct sc_landing *landing, const struct sc_seam_layout *seams,
                   const struct sc_problem *problem);

/* Whether a set of seams on the whole picture may touch anything that is protected. */
bool sc_seams_cross_protected(const struct sc_seam_set *set, const struct sc_cost_map *map);

#endif
