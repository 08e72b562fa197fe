/* What stands to be lost in each cell, over one frame or several, laid out so that seams run down.
 */
#ifndef SC_CORE_STAKES_H
#define SC_CORE_STAKES_H

#include "core/sketch.h"

struct sc_stakes {
    struct sc_grid grid;
    int32_t cost[SC_MOST_CELLS]; /* 1 to about 65536 */
    uint8_t luma[SC_MOST_CELLS], claim[SC_MOST_CELLS];
};

/* Importance is cubed, so that a small, clear subject outweighs a long, vague stretch of ground. */
static inline int sc_importance_cost(int importance)
{
    return importance * importance * importance >> 8;
}

/* Takes the mean of at most 255 sketches. */
void sc_stakes_from(struct sc_stakes *stakes, const struct sc_sketch *const *sketches, int count,
                    enum sc_axis axis, enum sc_energy energy);

/* A squeeze hides detail but a stretch magnifies it, so edges then count for much more. */
void sc_stakes_for_growth(struct sc_stakes *stakes);

#endif
