/* Costs are kept only for one row of each band, so that they stay in cache.
 *
 * They are 16 bits wide and saturate. Where totals grow large, a band subtracts a constant bias,
 * which changes no choice. A cost that has saturated on the way is too low, never too high, so a
 * seam that meets no saturated cost is exactly the one that wider sums would give. If one does, or
 * a cost falls to its band's bias, the biases are chosen again; if that does not help, the search
 * goes on in 32 bits. A masked search starts in them, since its regions outweigh any picture. */
#include "cpu/search.h"

#include <string.h>

#include "cpu/trace.h"

/* Columns beyond a seam, and beyond the latest changes, that an update will most likely read. */
#define LIKELY_REACH 48
#define FURTHEST_FETCH 192

/* Ties in flat areas can make a search give up its split. Those areas are carved away first, so it
 * splits again after at least this many seams, once at most this many columns tie. */
#define FIRST_UNSPLIT_SEAMS 48
#define FLAT_TIES 32

/* The upper half is the larger, since its seam is quicker to trace. That counts for less in long
 * rows, where closing gaps takes most of the time. */
static int middle_band(int count, int width)
{
    return sc_div_up(count * (50 + sc_min(24000 / width, 10)), 100);
}

/* The upper half keeps at least a third of the bands. */
static int least_split(int count)
{
    return sc_div_up(count, 3);
}

int sc_search_begin(struct sc_search *search, const struct sc_kernels *kernels, int width,
                    int height, struct sc_seam_rules rules)
{
    int count = sc_band_count(height);
    /* An odd number of cache lines spreads a column over all cache sets. */
    size_t stride = sc_round_up((size_t)width + SC_ROW_PADDING + SC_ALIGN, SC_ALIGN) | SC_ALIGN;
    size_t plane_size = stride * (size_t)height + 2 * SC_ROW_PADDING;
    size_t planes_size = plane_size * (rules.weighted ? 2 : 1);
    size_t halves_size = 2 * sizeof *search->halves;
    size_t bands_size = sc_round_up(count * sizeof *search->bands, SC_ALIGN);
    size_t costs_stride = sc_round_up(width * sizeof(int32_t) + 2 * SC_ROW_PADDING, SC_ALIGN);
    size_t costs_size = costs_stride * (count + 1u);
    size_t most_ways = (size_t)(count - least_split(count));
    size_t ways_size = most_ways * sizeof *search->ways;
    /* For the seam's own way, and for that of a rival. */
    size_t way_costs_size = 2 * most_ways * (width + 2 * SC_WAY_MARGIN) * sizeof(int32_t);
    uint8_t *memory =
        sc_buffer_reserve(&search->memory, halves_size + bands_size + planes_size + costs_size +
                                               ways_size + way_costs_size);
    if (!memory)
        return SC_ENOMEM;

    uint8_t *planes = memory + halves_size + bands_size;
    int variant = (rules.energy == SC_ENERGY_GRADIENT ? SC_SEARCH_GRADIENT : 0) |
                  (rules.weighted ? SC_SEARCH_WEIGHTED : 0) | (rules.masked ? SC_SEARCH_MASKED : 0);
    *search = (struct sc_search){
        .luma = {planes + SC_ROW_PADDING, (ptrdiff_t)stride, width, height, 1, 0, 0},
        .kernels = kernels,
        .active = rules.masked ? &kernels->wide_search[variant] : &kernels->search[variant],
        .memory = search->memory,
        .variant = variant,
        .crowding = rules.crowding,
        .band_count = count,
        .split = middle_band(count, width),
        .unsplit_seams = FIRST_UNSPLIT_SEAMS,
        .bands = (struct sc_band *)(memory + halves_size),
        .halves = (struct sc_search_half *)memory,
        .zero_costs = planes + planes_size,
        .ways = (struct sc_way *)(planes + planes_size + costs_size),
        .way_costs = planes + planes_size + costs_size + ways_size,
        .costs_stride = costs_stride,
        .cost_size = rules.masked ? sizeof(int32_t) : sizeof(uint16_t),
    };
    for (int half = 0; half < 2; half++)
        search->halves[half] = (struct sc_search_half){.width = width, .stale = true};
    if (rules.weighted) {
        search->weights = search->luma;
        search->weights.data += plane_size;
    }
    memset(search->zero_costs, 0, costs_stride);
    for (int b = 0; b < count; b++)
        search->bands[b] = (struct sc_band){.luma = sc_plane_row(&search->luma, b * SC_BAND_ROWS),
                                            .stride = (ptrdiff_t)stride,
                                            .rows = sc_band_rows(height, b),
                                            .weights_offset = (ptrdiff_t)plane_size,
                                            .step_penalty = rules.step_penalty,
                                            .unmarked_cost = sc_unmarked_cost(height)};
    return SC_OK;
}

void sc_search_free(struct sc_search *search)
{
    sc_buffer_free(&search->memory);
}

static enum sc_direction direction_of(const struct sc_search *search, int b)
{
    return b < search->split ? SC_DOWN : SC_UP;
}

/* The n-th band of a half, in the order that its costs run. */
static int band_of(const struct sc_search *search, enum sc_direction half, int n)
{
    return half == SC_DOWN ? n : search->band_count - 1 - n;
}

/* Points a band at its neighbours' rows, which move independently of its own. */
static struct sc_band *link_band(struct sc_search *search, int b)
{
    struct sc_band *band = &search->bands[b];
    enum sc_direction half = direction_of(search, b);
    bool is_last = b + 1 == search->band_count;
    band->width = search->halves[half].width;
    band->above = b ? band[-1].luma + (SC_BAND_ROWS - 1) * band->stride : band->luma;
    band->below = is_last ? band->luma + (band->rows - 1) * band->stride : band[1].luma;
    band->start_costs = half == SC_DOWN ? (b ? band[-1].costs : search->zero_costs)
                                        : (is_last ? search->zero_costs : band[1].costs);
    return band;
}

static void repeat_edges(struct sc_band *band, int width)
{
    uint8_t *row = band->luma;
    for (int y = 0; y < band->rows; y++, row += band->stride) {
        row[-1] = row[0];
        row[width] = row[width - 1];
    }
}

static void choose_bias(const struct sc_search *search, struct sc_band *band)
{
    uint16_t *costs = band->costs;
    int least =
        search->active->meet(costs, search->zero_costs, (struct sc_span){0, band->width}).cost;
    if (least <= SC_COST_HEADROOM)
        return;
    band->bias = least - SC_COST_HEADROOM;
    for (int x = 0; x < band->width; x++)
        costs[x] = (uint16_t)(costs[x] - band->bias);
}

/* Whether following ties has cost more than half of a full pass. */
static bool has_too_many_ties(const struct sc_search *search)
{
    const struct sc_search_half *lower = &search->halves[SC_UP];
    return lower->excess_ties > (int64_t)lower->width * search->band_count / 2;
}

/* Prepares a band for its costs to be computed from scratch. */
static struct sc_band *reset_band(struct sc_search *search, int b)
{
    /* 16-bit rows lie closer together, and leave the other half of the memory untouched. */
    size_t stride = sc_search_is_narrow(search) ? search->costs_stride / 2 + SC_ROW_PADDING / 2
                                                : search->costs_stride;
    struct sc_band *band = link_band(search, b);
    band->costs = search->zero_costs + search->costs_stride + SC_ROW_PADDING + b * stride;
    band->bias = 0;
    band->ahead = NULL;
    return band;
}

void sc_search_discard_costs(struct sc_search *search)
{
    int width = search->halves[SC_DOWN].width;
    /* The split is dropped: such wide ties mean flat areas, where changes do not spread anyway. */
    if (has_too_many_ties(search)) {
        search->split = search->band_count;
        search->split_at_width = sc_max(width - search->unsplit_seams, 1);
        search->unsplit_seams *= 2;
    } else if (width <= search->split_at_width) {
        search->split = middle_band(search->band_count, search->luma.width);
        search->split_at_width = 0;
    }
    for (int b = 0; b < search->band_count; b++)
        repeat_edges(&search->bands[b], width);
    search->halves[SC_UP].excess_ties = 0;
    search->full_passes++;
}

static void compute_band(struct sc_search *search, enum sc_direction half, int n)
{
    struct sc_search_half *own = &search->halves[half];
    struct sc_band *band = reset_band(search, band_of(search, half, n));
    memset(band->costs, 0, (size_t)own->width * search->cost_size);
    search->active->update[half](band, (struct sc_span){0, own->width});
    if (sc_search_is_narrow(search))
        choose_bias(search, band);
    own->is_biased |= band->bias > 0;
}

void sc_search_compute_half(struct sc_search *search, enum sc_direction half)
{
    search->halves[half].stale = search->halves[half].is_biased = false;
    for (int n = 0; n < sc_search_half_bands(search, half); n++)
        compute_band(search, half, n);
}

void sc_search_grow_half(struct sc_search *search, enum sc_direction half)
{
    if (half == SC_UP && search->split <= least_split(search->band_count))
        return;
    search->split += half == SC_DOWN ? 1 : -1;
    compute_band(search, half, sc_search_half_bands(search, half) - 1);
}

void sc_search_set_costs(struct sc_search *search, const uint16_t *costs, ptrdiff_t stride,
                         const int32_t *biases)
{
    for (enum sc_direction half = SC_DOWN; half <= SC_UP; half++) {
        struct sc_search_half *own = &search->halves[half];
        own->stale = false;
        for (int n = 0; n < sc_search_half_bands(search, half); n++) {
            int b = band_of(search, half, n);
            struct sc_band *band = reset_band(search, b);
            repeat_edges(band, own->width);
            memcpy(band->costs, costs + b * stride, (size_t)own->width * sizeof *costs);
            band->bias = biases[b];
            own->is_biased |= band->bias > 0;
        }
    }
}

static bool closes_from_left(int column, int width)
{
    return column < width / 2;
}

/* The rows' padding takes what falls outside the picture. An update redoes these pixels anyway,
 * since they get new neighbours. */
static void crowd_neighbours(struct sc_band *band, struct sc_piece piece, int crowding)
{
    for (int y = band->rows - 1; y >= 0; y--, sc_piece_climb(&piece)) {
        uint8_t *taken = band->luma + band->weights_offset + y * band->stride + piece.column;
        sc_crowd(taken - 1, crowding);
        sc_crowd(taken + 1, crowding);
    }
}

static void close_gap(struct sc_search *search, const struct sc_piece *seam, int b)
{
    struct sc_band *band = &search->bands[b];
    const struct sc_search_half *half = &search->halves[direction_of(search, b)];
    const struct sc_piece piece = seam[b];
    int width = half->width;
    if (search->crowding)
        crowd_neighbours(band, piece, search->crowding);
    bool from_left = closes_from_left(piece.column, width);
    search->kernels->close_gap(band->luma, band->stride, band->rows, width + 1, 1, piece,
                               from_left);
    if (search->variant & SC_SEARCH_WEIGHTED)
        search->kernels->close_gap(band->luma + band->weights_offset, band->stride, band->rows,
                                   width + 1, 1, piece, from_left);
    /* Below the split, a band's costs are those of the row above it. */
    struct sc_piece among_costs = {.column = piece.column};
    if (b >= search->split)
        among_costs.column = b == search->split ? half->middle : seam[b - 1].column;
    search->kernels->close_gap(band->costs, 0, 1, width + 1, search->cost_size, among_costs,
                               from_left);
    band->luma += from_left;
    band->costs = (uint8_t *)band->costs + (from_left ? search->cost_size : 0);
    if (piece.column < SC_BAND_ROWS || piece.column > width - SC_BAND_ROWS)
        repeat_edges(band, width);
}

/* Closing gaps waits for memory and updating does not, so an update fetches for a later band. */
static void fetch_ahead(const struct sc_search *search, struct sc_band *band,
                        const struct sc_band *later, int x, struct sc_span changed)
{
    struct sc_span columns = {0, band->width};
    if (closes_from_left(x, band->width))
        columns.end = sc_min(sc_max(x, changed.end) + LIKELY_REACH, x + FURTHEST_FETCH);
    else
        columns.first = sc_max(sc_min(x, changed.first) - LIKELY_REACH, x - FURTHEST_FETCH);
    band->ahead = later->luma + columns.first;
    band->ahead_step = (columns.end - columns.first) / (SC_FETCHES - 1);
    const uint8_t *costs = (const uint8_t *)later->costs + columns.first * search->cost_size;
    const ptrdiff_t step = band->ahead_step * search->cost_size / 2;
#pragma GCC unroll 16
    for (int i = 0; i < 2 * SC_FETCHES - 1; i++)
        __builtin_prefetch(costs + i * step);
}

static void update(struct sc_search *search, const struct sc_piece *seam, enum sc_direction half,
                   int n)
{
    struct sc_search_half *own = &search->halves[half];
    int b = band_of(search, half, n);
    struct sc_band *band = link_band(search, b);
    if (own->stale)
        return;
    band->ahead = NULL;
    if (n + 2 < sc_search_half_bands(search, half)) {
        int later = band_of(search, half, n + 2);
        fetch_ahead(search, band, &search->bands[later], seam[later].column, own->changed);
    }
    /* A change starts beside the seam or in the costs before, and spreads a column a row. Above the
     * picture, all that is known is that the seam is within a band's reach. */
    int x = seam[half == SC_DOWN && b ? b - 1 : b].column, doubt = b ? 1 : SC_BAND_ROWS + 1;
    struct sc_span start = {sc_min(own->changed.first, x - doubt),
                            sc_max(own->changed.end, x + doubt)};
    own->changed = search->active->update[half](band, sc_reach_of(band, start));
    own->stale = sc_has_underflowed(band, own->changed);
}

void sc_search_remove(struct sc_search *search, const struct sc_piece *seam, enum sc_direction half,
                      struct sc_span steps)
{
    struct sc_search_half *own = &search->halves[half];
    for (int n = steps.first; n < steps.end; n++) {
        if (!n) {
            own->width--;
            own->changed = (struct sc_span){own->width, 0};
            own->stale = half == SC_UP &&
                         (has_too_many_ties(search) || own->width <= search->split_at_width);
        }
        if (n < sc_search_half_bands(search, half))
            close_gap(search, seam, band_of(search, half, n));
        if (n)
            update(search, seam, half, n - 1);
    }
}

static bool trace(struct sc_search *search, struct sc_piece *seam)
{
    struct sc_span middle = sc_trace_middle(search);
    if (search->split_at_width && middle.end - middle.first > FLAT_TIES)
        search->split_at_width =
            sc_clamp(search->halves[SC_DOWN].width - 2, 1, search->split_at_width);
    int x = sc_trace_lower(search, seam, middle);
    search->halves[SC_UP].middle = x;
    return x != SC_NO_COLUMN && sc_trace_upper(search, seam, x, NULL);
}

static bool compute_and_trace(struct sc_search *search, struct sc_piece *seam)
{
    sc_search_discard_costs(search);
    sc_search_compute_half(search, SC_DOWN);
    sc_search_compute_half(search, SC_UP);
    return trace(search, seam);
}

bool sc_search_take_seam(struct sc_search *search, struct sc_piece *seam)
{
    if (sc_search_is_stale(search) || !trace(search, seam)) {
        while (!compute_and_trace(search, seam)) {
            if (!sc_search_is_narrow(search))
                return false;
            search->cost_size = sizeof(int32_t);
            search->active = &search->kernels->wide_search[search->variant];
        }
    }
    int upper = search->split, lower = search->band_count - upper;
    sc_search_remove(search, seam, SC_UP, (struct sc_span){0, lower});
    sc_search_remove(search, seam, SC_DOWN, (struct sc_span){0, upper + 1});
    sc_search_remove(search, seam, SC_UP, (struct sc_span){lower, lower + 1});
    return true;
}
