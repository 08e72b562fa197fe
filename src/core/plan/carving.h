/* Straight carvings: a window, and a scale for each of its columns. */
#ifndef SC_CORE_PLAN_CARVING_H
#define SC_CORE_PLAN_CARVING_H

#include "core/plan/cost.h"
#include "core/plan/warp.h"

struct sc_carving {
    float first, span; /* as shares of the source */
    int count;
    float scales[SC_BINS]; /* of so many equal parts of the window */
};

/* A plain scale of a window that starts at 0. */
struct sc_carving sc_even_carving(float span, float length);

/* The cheapest that `candidates` allow (enum sc_candidate), for a result of `length`. Returns SC_OK
 * or SC_ENOMEM. */
int sc_find_carving(struct sc_carving *carving, const struct sc_columns *columns, float length,
                    unsigned candidates, struct sc_buffer *memory);

/* Its whole cost, with its window at `first`. */
float sc_carving_cost(const struct sc_carving *carving, float first,
                      const struct sc_columns *columns, float length);

/* From one at 0 to the other at 1. */
struct sc_carving sc_blend_carvings(const struct sc_carving *from, const struct sc_carving *to,
                                    float share);

void sc_land_carving(struct sc_landing *landing, const struct sc_carving *carving, float length);

/* The window starts on an even pixel, if there is one to spare, so that chroma is copied too. */
void sc_warp_of_carving(struct sc_warp *warp, const struct sc_carving *carving,
                        const struct sc_problem *problem);
/* For a carving that is changing, and would judder on whole pixels. */
void sc_warp_of_glide(struct sc_warp *warp, const struct sc_carving *carving,
                      const struct sc_problem *problem);

#endif
