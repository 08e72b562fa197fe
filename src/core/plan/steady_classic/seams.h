/* The grid cut into seams completely, so that each row has one cell of every seam. */
#ifndef SC_CORE_PLAN_SEAMS_H
#define SC_CORE_PLAN_SEAMS_H

#include "core/plan/steady_classic/energy_map.h"

struct sc_seams {
    int count;
    int32_t cost[SC_MAX_CELLS_ALONG];       /* for a row, on average */
    uint8_t constraint[SC_MAX_CELLS_ALONG]; /* the strongest on the way */
    int rows;                               /* 1 if they are straight, and so in order */
    uint8_t of_cell[SC_MAX_CELLS];          /* the seam that each cell of those rows is in */
    uint8_t lines[SC_MAX_CELLS_ALONG];      /* enum sc_line; only for straight seams */
};

/* Bent seams are searched for, and smooth the costs in `energy_map` as they go. */
int sc_cut_into_seams(struct sc_worker *worker, struct sc_seams *seams,
                      struct sc_energy_map *energy_map);

#endif
