/* A dynamic programme over position and velocity. Speed and changes of speed are priced by their
 * absolute values, which favours rests and even pans (Grundmann, Kwatra and Essa, 2011). */
#include "core/plan/camera_path.h"

#include "core/plan/weights.h"

/* Speeds and their changes are in positions per knot. */
#define MAX_SPEED 24
#define MAX_CHANGE 8
#define SPEEDS (2 * MAX_SPEED + 1)
#define MIN_KNOTS 8
#define NEVER 1e30f

typedef float costs_of_knot[SPEEDS][SC_MAX_POSITIONS];

SC_INLINE float move_cost(const struct sc_path *path, int before, int velocity)
{
    float change = path->step * (float)abs(velocity - before);
    return path->inertia * (SC_VIDEO.travel * path->step * (float)abs(velocity) +
                            SC_VIDEO.change * change + (velocity && !before ? SC_VIDEO.start : 0)) +
           (path->is_live ? SC_VIDEO.live_jolt : 1) * SC_VIDEO.jolt * change * change +
           (velocity && !before ? path->reluctance : 0);
}

static void advance(costs_of_knot next, costs_of_knot last, const struct sc_path *path, int knot)
{
    for (int velocity = -MAX_SPEED; velocity <= MAX_SPEED; velocity++) {
        float *restrict costs = next[velocity + MAX_SPEED];
        int first = sc_max(velocity, 0), end = path->positions + sc_min(velocity, 0);
        for (int x = 0; x < path->positions; x++)
            costs[x] = NEVER;
        for (int before = sc_max(velocity - MAX_CHANGE, -MAX_SPEED);
             before <= sc_min(velocity + MAX_CHANGE, MAX_SPEED); before++) {
            const float *from = last[before + MAX_SPEED];
            float extra = move_cost(path, before, velocity);
            for (int x = first; x < end; x++)
                costs[x] = sc_minf(costs[x], from[x - velocity] + extra);
        }
        for (int x = first; x < end; x++)
            costs[x] += path->costs[knot][x];
    }
}

/* Prices the first knot, where any change of speed is allowed so that a path can stop in time. */
static void start(costs_of_knot first, const struct sc_path *path)
{
    for (int velocity = -MAX_SPEED; velocity <= MAX_SPEED; velocity++)
        for (int x = 0; x < path->positions; x++) {
            int from = x - velocity;
            bool can =
                path->is_moving_on ? from == path->position : from >= 0 && from < path->positions;
            /* The middle wins a tie. */
            float cost = path->is_moving_on ? move_cost(path, path->velocity, velocity)
                                            : move_cost(path, 0, velocity) / 4 +
                                                  1e-5f * (float)abs(2 * x + 1 - path->positions);
            first[velocity + MAX_SPEED][x] = can ? cost + path->costs[0][x] : NEVER;
        }
}

/* A window stays at rest if even the best position at every knot would save less than starting to
 * move costs. That is the usual case, and it skips the search. */
static bool must_rest(struct sc_path *path)
{
    float regret = 0, cost = 0;
    if (!path->is_moving_on || path->velocity)
        return false;
    for (int knot = 0; knot < path->knots; knot++) {
        const float *costs = path->costs[knot];
        float least = NEVER;
        for (int x = 0; x < path->positions; x++)
            least = sc_minf(least, costs[x]);
        path->at[knot] = path->position;
        cost += costs[path->position];
        regret += costs[path->position] - least;
    }
    path->cost = cost / (float)path->knots;
    return regret < move_cost(path, 0, 1);
}

int sc_find_path(struct sc_worker *worker, struct sc_path *path)
{
    if (must_rest(path))
        return SC_OK;
    costs_of_knot *table = sc_buffer_reserve(&worker->planning, SC_MAX_KNOTS * sizeof *table);
    if (!table)
        return sc_no_memory(worker->context);
    start(table[0], path);
    for (int knot = 1; knot < path->knots; knot++)
        advance(table[knot], table[knot - 1], path, knot);

    int knot = path->knots - 1, velocity = 0;
    float cost = NEVER;
    path->at[knot] = 0;
    for (int speed = 0; speed < SPEEDS; speed++)
        for (int x = 0; x < path->positions; x++)
            if (table[knot][speed][x] < cost) {
                cost = table[knot][speed][x];
                path->at[knot] = x;
                velocity = speed - MAX_SPEED;
            }
    path->cost = cost / (float)path->knots;
    while (knot--) {
        int x = path->at[knot] = path->at[knot + 1] - velocity, after = velocity;
        float least = NEVER;
        for (int before = sc_max(after - MAX_CHANGE, -MAX_SPEED);
             before <= sc_min(after + MAX_CHANGE, MAX_SPEED); before++) {
            float total = table[knot][before + MAX_SPEED][x] + move_cost(path, before, after);
            if (total < least) {
                least = total;
                velocity = before;
            }
        }
    }
    return SC_OK;
}

void sc_pose_path(struct sc_path *path, const struct sc_knots *knots, bool is_moving_on,
                  int64_t end)
{
    const int between = SC_VIDEO.between_knots;
    path->start = knots->time + (is_moving_on ? 3 * between : 0);
    path->knots = sc_clamp((int)((end - path->start) / between) + 2, MIN_KNOTS, SC_MAX_KNOTS);
    path->is_moving_on = is_moving_on;
    path->position = knots->at[3];
    path->velocity = knots->at[3] - knots->at[2];
}

void sc_settle_knots(struct sc_knots *knots, const int *at, bool is_moving_on)
{
    const int64_t next = knots->time + SC_VIDEO.between_knots;
    if (is_moving_on)
        *knots = (struct sc_knots){next, {knots->at[1], knots->at[2], knots->at[3], at[0]}};
    else
        *knots = (struct sc_knots){knots->time, {2 * at[0] - at[1], at[0], at[1], at[2]}};
}

double sc_path_at(const struct sc_knots *knots, int64_t time, int origin, int step, int low,
                  int high)
{
    int at[4];
    for (int i = 0; i < 4; i++)
        at[i] = sc_clamp(origin + knots->at[i] * step, low, high);
    const double share = (double)(time - knots->time) / SC_VIDEO.between_knots;
    /* The spline is summed from differences, so that a window at rest stays exactly in place. */
    double rest = 1 - share;
    return at[1] + ((at[0] - at[1]) * rest * rest * rest +
                    (at[2] - at[1]) * (1 + 3 * share * (1 + share * rest)) +
                    (at[3] - at[1]) * share * share * share) /
                       6;
}
