/* Searches the miniature for the planner's seams, with weights taken from the bins. */
#ifndef SC_CORE_PLAN_SEAM_SEARCH_H
#define SC_CORE_PLAN_SEAM_SEARCH_H

#include "core/plan/seams.h"

/* The search's input: the miniature, turned so that the axis runs along its rows. */
struct sc_seam_ground {
    struct sc_grid size;
    const struct sc_bins *bins;
    bool is_too_near[SC_BINS][SC_BINS];
    uint8_t column_bins[SC_MAX_COLUMNS];
    uint8_t luma[SC_MAX_MINIATURE], weights[SC_MAX_MINIATURE], mask[SC_MAX_MINIATURE];
    /* Along each row, the running sum of the differences between neighbours. It may wrap round. */
    uint16_t variation[SC_MAX_MINIATURE];
};

/* The ground borrows the bins. */
void sc_lay_seam_ground(struct sc_seam_ground *ground, const struct sc_bins *bins,
                        const struct sc_problem *problem);

struct sc_seam_request {
    int first, end; /* the columns of the miniature to search */
    int count;
    bool minds_walls;               /* otherwise protected bins only cost more */
    const struct sc_seam_set *held; /* seams that the new ones should keep to, or NULL */
};

/* The order lasts until the worker's next search. Protected regions may leave it fewer seams. */
int sc_search_seams(struct sc_worker *worker, struct sc_order *order, struct sc_seam_ground *ground,
                    struct sc_seam_request request);

/* Fills in the size, count and bits of a set. */
int sc_take_first_seams(struct sc_worker *worker, struct sc_seam_set *set, struct sc_order order,
                        int count);

/* The cost of what bins are too coarse to show: notches, and seams side by side through detail. */
float sc_seam_damage(const struct sc_seam_set *set, const struct sc_seam_ground *ground);

/* Whether seams may touch anything that is protected. */
bool sc_seams_cross_walls(const struct sc_seam_set *set, const struct sc_bins *bins);

#endif
