/* The connected parts of a small plane. */
#ifndef SC_CORE_ANALYSE_PARTS_H
#define SC_CORE_ANALYSE_PARTS_H

#include "core/analyse/objects.h"

struct sc_part {
    struct sc_area area;
    int count, mean; /* of its values */
};

/* Finds the next part that has a value of `seed` or more, with all of `least` or more that is
 * joined to it, and clears it in `values`. `*from` starts at 0. The plane has at most SC_MAX_CELLS
 * values, and no padding. Returns false when there is none left. */
bool sc_take_part(struct sc_part *part, uint8_t *values, struct sc_grid size, int seed, int least,
                  int *from);

#endif
