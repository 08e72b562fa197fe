/* What a search keeps from one seam to the next. */
#ifndef SC_CPU_SEARCH_STATE_H
#define SC_CPU_SEARCH_STATE_H

#include "core/util/buffer.h"
#include "cpu/kernels.h"

/* What a trace down through a band records, for the trace back up. */
struct sc_way {
    struct sc_moves moves;
    bool has_moves;
    const void *start_costs;
};

/* The bands whose costs run one way. Each has a cache line, for its own thread. */
struct sc_search_half {
    _Alignas(SC_ALIGN) int width;
    bool stale;             /* the costs must be computed from nothing */
    bool is_biased;         /* some band has a bias */
    int middle;             /* the seam's column in the row where the halves meet */
    struct sc_span changed; /* the columns whose costs changed in the latest band */
    int64_t excess_ties;    /* how many more columns have tied than halving pays for */
};

/* Zero it before the first use; it keeps its memory from one plane to the next. */
struct sc_search {
    /* For the caller to fill, the weights only if it asked for them. The search consumes them. */
    struct sc_plane luma, weights;

    const struct sc_kernels *kernels;
    const struct sc_search_kernels *active;
    struct sc_buffer memory;
    int variant, crowding;
    int band_count;
    int split; /* the first band whose costs run up; band_count if none do */
    /* With no split: the width at which to try one again, or 0; and the next wait, in seams. */
    int split_at_width, unsplit_seams;
    struct sc_band *bands;
    struct sc_search_half *halves; /* by direction */
    uint8_t *zero_costs;           /* a row of them makes the first and last rows like any other */
    size_t costs_stride;
    struct sc_way *ways; /* for each band below the split */
    uint8_t *way_costs;
    int cost_size;
    int full_passes; /* how often all costs have been computed from nothing */
};

static inline int sc_search_half_bands(const struct sc_search *search, enum sc_direction half)
{
    return half == SC_DOWN ? search->split : search->band_count - search->split;
}

static inline bool sc_search_is_narrow(const struct sc_search *search)
{
    return search->cost_size == sizeof(uint16_t);
}

/* Whether a 16-bit cost has fallen to its band's bias, below which it would be wrong. */
static inline bool sc_has_underflowed(const struct sc_band *band, struct sc_span columns)
{
    if (!band->bias)
        return false;
    const uint16_t *costs = band->costs;
    uint16_t least = SC_SATURATED;
    for (int x = columns.first; x < columns.end; x++)
        least = costs[x] < least ? costs[x] : least;
    return least == 0;
}

#endif
