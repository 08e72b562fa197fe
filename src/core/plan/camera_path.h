/* Where a window goes, as a camera operator would move it: still where it can be, else at an even
 * speed. */
#ifndef SC_CORE_PLAN_CAMERA_PATH_H
#define SC_CORE_PLAN_CAMERA_PATH_H

#include "core/util/buffer.h"
#include "core/util/common.h"

#define SC_MAX_POSITIONS 257
#define SC_MAX_KNOTS 18

/* Positions are evenly spaced, and so are the knots in time. */
struct sc_path_problem {
    int positions, knots;
    float step;        /* from one position to the next, as a share of the window */
    float inertia;     /* scales the price of moving */
    float gentleness;  /* scales the price of a sudden change of speed */
    float reluctance;  /* a further price for starting to move */
    bool is_moving_on; /* from `position` and `velocity` at the knot before; otherwise it starts
                          anywhere */
    int position, velocity;
    float costs[SC_MAX_KNOTS][SC_MAX_POSITIONS];
};

/* Gives the position at each knot, and the whole cost. Returns false if out of memory. */
bool sc_find_path(int path[SC_MAX_KNOTS], float *cost, const struct sc_path_problem *problem,
                  struct sc_buffer *memory);

/* The cubic B-spline of four knots, from the second at 0 to the third at 1. */
double sc_path_at(const int knots[4], double share);

#endif
