/* What stands to be lost in each cell, over one frame or several, laid out so that seams run down.
 */
#ifndef SC_CORE_PLAN_ENERGY_MAP_H
#define SC_CORE_PLAN_ENERGY_MAP_H

#include "core/analyse/analysis.h"

struct sc_energy_map {
    struct sc_grid grid;
    int32_t cost[SC_MAX_CELLS]; /* 1 to about 65536 */
    uint8_t luma[SC_MAX_CELLS], constraint[SC_MAX_CELLS];
};

/* Importance is cubed, so that a small, clear subject outweighs a long, vague stretch of
 * background. */
static inline int sc_importance_cost(int importance)
{
    return importance * importance * importance >> 8;
}

/* Takes the mean of at most 255 analyses. */
void sc_energy_map_from(struct sc_energy_map *energy_map, const struct sc_analysis *const *analyses,
                        int count, enum sc_axis axis, enum sc_energy energy);

/* A squeeze hides detail but a stretch magnifies it, so edges then count for much more. */
void sc_energy_map_for_growth(struct sc_energy_map *energy_map);

#endif
