/* Plans a window's path as a camera operator would: still if possible, else at an even speed. */
#ifndef SC_CORE_PLAN_CAMERA_PATH_H
#define SC_CORE_PLAN_CAMERA_PATH_H

#include "core/backend/worker.h"

#define SC_MAX_POSITIONS 257
#define SC_MAX_KNOTS 18

/* Positions are evenly spaced, and so are the knots in time. */
struct sc_path {
    int positions, knots;
    int64_t start;     /* the time of the first knot */
    float step;        /* from one position to the next, as a share of the window */
    float inertia;     /* scales the price of moving */
    float reluctance;  /* a further price for starting to move */
    bool is_live;      /* there is no look-ahead, so a sudden change of speed costs more */
    bool is_moving_on; /* the path continues from `position` and `velocity` */
    int position, velocity;
    float costs[SC_MAX_KNOTS][SC_MAX_POSITIONS];
    /* sc_find_path() gives the position at each knot, and the mean cost of a knot. */
    int at[SC_MAX_KNOTS];
    float cost;
};

int sc_find_path(struct sc_worker *worker, struct sc_path *path);

/* The settled knots of a cubic B-spline. The window is between the second and the third. */
struct sc_knots {
    int64_t time; /* of at[1] */
    int at[4];    /* positions */
};

/* Sets up a path until `end`. It continues `knots` if `is_moving_on`, else starts afresh. */
void sc_pose_path(struct sc_path *path, const struct sc_knots *knots, bool is_moving_on,
                  int64_t end);

/* Commits the first knots of a path that sc_find_path() gave. */
void sc_settle_knots(struct sc_knots *knots, const int *at, bool is_moving_on);

/* Evaluates the spline. Position p lies at `origin` + p * `step`, clamped to `low` and `high`. */
double sc_path_at(const struct sc_knots *knots, int64_t time, int origin, int step, int low,
                  int high);

/* The step is even, so that a window rests on whole chroma samples. */
static inline int sc_pixels_per_position(int source_length)
{
    return 2 * sc_div_up(source_length, 2 * (SC_MAX_POSITIONS - 2));
}

#endif
