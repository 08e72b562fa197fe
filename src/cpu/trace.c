#include "cpu/trace.h"

#include <string.h>

/* A trace or an update reads up to this many columns beyond those that it is asked for. */
#define FENCE 32
/* Following tied columns through a band costs about what halving saves, at this share of a row. */
#define AFFORDABLE_PART 10
#define ALWAYS_AFFORDABLE 64
/* Ties that are further apart than this most likely lead to different ends. */
#define NEAR_TIES 34
#define MAX_RIVALS 8
#define JOINED (-2)

/* The cheapest sums of `down` and of the costs from the bottom up to the row above band b. */
static struct sc_span cheapest_above(const struct sc_search *search, int b, const void *down,
                                     int down_bias, struct sc_span columns)
{
    const struct sc_band *band = b < search->band_count ? &search->bands[b] : NULL;
    struct sc_minimum least =
        search->active->meet(down, band ? band->costs : search->zero_costs, columns);
    int limit = sc_search_is_narrow(search) ? SC_SATURATED : SC_IMPASSABLE;
    return least.cost + down_bias + (band ? band->bias : 0) < limit ? least.columns
                                                                    : (struct sc_span){0, 0};
}

struct sc_span sc_trace_middle(const struct sc_search *search)
{
    const struct sc_band *last = &search->bands[search->split - 1];
    return cheapest_above(search, search->split, last->costs, 0,
                          (struct sc_span){0, search->halves[SC_DOWN].width});
}

/* Prefetches round the column where the next band will probably be read. */
static void fetch_around(const struct sc_band *band, const void *costs, int x, int cost_size)
{
    const uint8_t *pixel = band->luma + x;
    const uint8_t *cost = (const uint8_t *)costs + (ptrdiff_t)x * cost_size;
#pragma GCC unroll 15
    for (int y = 0; y < SC_BAND_ROWS; y++, pixel += band->stride) {
        __builtin_prefetch(pixel - 24);
        __builtin_prefetch(pixel + 24);
    }
    for (int at = -56; at <= 56; at += 56)
        __builtin_prefetch(cost + at);
}

static void fence_off(const struct sc_search *search, void *costs, int first)
{
    if (sc_search_is_narrow(search)) {
        memset((uint16_t *)costs + first, 0xff, FENCE * sizeof(uint16_t));
        return;
    }
    for (int x = first; x < first + FENCE; x++)
        ((int32_t *)costs)[x] = SC_IMPASSABLE;
}

/* Cheapest seams on their way down: their columns above a band, and the costs from the top there.
 * Beside those columns the costs may be too high, which changes no choice. */
struct front {
    int band;
    struct sc_span ties; /* empty if the costs cannot tell */
    const void *costs;
};

/* Takes a front through its band. Its rows lie close together in `room`, to stay in cache. */
static void descend(const struct sc_search *search, struct front *front, struct sc_way *way,
                    uint8_t **room)
{
    struct sc_search_half *half = &search->halves[SC_UP];
    const int b = front->band++;
    if (b + 2 < search->band_count)
        fetch_around(&search->bands[b + 1], search->bands[b + 2].costs, front->ties.first,
                     search->cost_size);
    struct sc_band band = search->bands[b];
    struct sc_span reach = sc_reach_of(&band, front->ties);
    band.ahead = NULL;
    way->start_costs = band.start_costs = front->costs;
    band.bias =
        half->is_biased
            ? sc_max(((const uint16_t *)front->costs)[front->ties.first] - SC_COST_HEADROOM, 0)
            : 0;
    front->costs = band.costs =
        *room + (ptrdiff_t)(SC_WAY_MARGIN - reach.first) * search->cost_size;
    *room += (ptrdiff_t)(reach.end - reach.first + 2 * SC_WAY_MARGIN) * search->cost_size;
    way->has_moves = search->active->spread && search->active->spread(&band, reach, &way->moves);
    if (!way->has_moves)
        search->active->update[SC_DOWN](&band, reach);
    fence_off(search, band.costs, reach.first - FENCE);
    fence_off(search, band.costs, reach.end);
    half->excess_ties += front->ties.end - front->ties.first;
    front->ties = sc_has_underflowed(&band, reach)
                      ? (struct sc_span){0, 0}
                      : cheapest_above(search, b + 1, band.costs, band.bias, reach);
}

static bool is_lost(const struct front *front)
{
    return front->ties.first >= front->ties.end;
}

static struct sc_span ties_within(const struct sc_search *search, const struct front *front,
                                  int first, int end)
{
    return cheapest_above(search, front->band, front->costs, 0, (struct sc_span){first, end});
}

/* Cheapest seams never need to cross, so it is enough to follow a rival's leftmost. */
static bool may_end_at(const struct sc_search *search, struct front rival, int end, uint8_t *room)
{
    for (struct sc_way way; !is_lost(&rival); descend(search, &rival, &way, &room)) {
        if (rival.ties.first - end > (search->band_count - rival.band) * SC_BAND_ROWS)
            return false;
        if (rival.band == search->band_count)
            return true;
        rival.ties.end = rival.ties.first + 1;
    }
    return true;
}

/* The rule for ties needs costs from the top, so they are carried on down beside the cheapest
 * seams. Ties that are not `near` the first are left behind as rivals. Returns the column in which
 * the seam ends, or JOINED if a rival may end there too. */
static int follow_down(const struct sc_search *search, struct sc_span middle, int near)
{
    struct front front = {search->split, middle, search->bands[search->split - 1].costs};
    struct front rivals[MAX_RIVALS];
    int count = 0;
    uint8_t *room = search->way_costs;
    for (struct sc_way *way = search->ways; front.band < search->band_count && !is_lost(&front);
         way++) {
        int near_end = front.ties.first + near;
        if (front.ties.end > near_end) {
            if (count == MAX_RIVALS)
                return JOINED;
            rivals[count] = front;
            rivals[count++].ties = ties_within(search, &front, near_end, front.ties.end);
            front.ties = ties_within(search, &front, front.ties.first, near_end);
        }
        descend(search, &front, way, &room);
    }
    if (is_lost(&front))
        return SC_NO_COLUMN;
    while (count)
        if (may_end_at(search, rivals[--count], front.ties.first, room))
            return JOINED;
    return front.ties.first;
}

int sc_trace_lower(const struct sc_search *search, struct sc_piece *seam, struct sc_span middle)
{
    int x = JOINED;
    for (int near = NEAR_TIES; x == JOINED; near *= 4)
        x = follow_down(search, middle, near);
    struct sc_search_half *half = &search->halves[SC_UP];
    half->excess_ties -= (int64_t)sc_max(half->width / AFFORDABLE_PART, ALWAYS_AFFORDABLE) *
                         sc_search_half_bands(search, SC_UP);
    half->excess_ties = half->excess_ties > 0 ? half->excess_ties : 0;
    for (int b = search->band_count - 1; b >= search->split && x != SC_NO_COLUMN; b--) {
        const struct sc_way *way = &search->ways[b - search->split];
        struct sc_band band = search->bands[b];
        band.start_costs = way->start_costs;
        seam[b].column = x;
        x = way->has_moves ? sc_follow_moves(&way->moves, band.rows, &seam[b])
                           : search->active->trace(&band, &seam[b]);
    }
    return x;
}

bool sc_trace_upper(const struct sc_search *search, struct sc_piece *seam, int x, int *joined)
{
    int b = search->split - 1;
    for (; b >= 0 && !(joined && seam[b].column == x); b--) {
        const struct sc_band *band = &search->bands[b];
        if (b > 1)
            fetch_around(&search->bands[b - 1], search->bands[b - 2].costs, x, search->cost_size);
        if (sc_search_is_narrow(search) &&
            ((const uint16_t *)band->costs)[x] + band->bias >= SC_SATURATED)
            return false;
        seam[b].column = x;
        x = search->active->trace(band, &seam[b]);
    }
    if (joined)
        *joined = sc_max(b, 0);
    return true;
}
