/* Costs are kept only for the last row of each band, so that they stay in cache.
 *
 * They are 16 bits wide and saturate. Where totals grow large, a band subtracts a constant bias,
 * which changes no choice. A cost that has saturated on the way is too low, never too high, so a
 * seam that meets no saturated cost is exactly the one that wider sums would give. If one does, or
 * a cost falls to its band's bias, the biases are chosen again; if that does not help, the search
 * goes on in 32 bits. A masked search starts in them, since its regions outweigh any picture. */
#include "cpu/search.h"

#include <string.h>

struct sc_search_band {
    struct sc_band view;
    uint8_t *luma; /* view.luma, for writing; it moves right as gaps are closed from the left */
};

int sc_search_begin(struct sc_search *search, const struct sc_kernels *kernels, int width,
                    int height, struct sc_seam_rules rules)
{
    int count = sc_band_count(height);
    /* An odd number of cache lines spreads a column over all cache sets. */
    size_t stride = sc_round_up((size_t)width + SC_ROW_PADDING + SC_ALIGN, SC_ALIGN) | SC_ALIGN;
    size_t plane_size = stride * (size_t)height + 2 * SC_ROW_PADDING;
    size_t planes_size = plane_size * (rules.weighted ? 2 : 1);
    size_t bands_size = sc_round_up(count * sizeof *search->bands, SC_ALIGN);
    size_t costs_stride = sc_round_up(width * sizeof(int32_t) + 2 * SC_ROW_PADDING, SC_ALIGN);
    uint8_t *memory =
        sc_buffer_reserve(&search->memory, bands_size + planes_size + costs_stride * (count + 1u));
    if (!memory)
        return SC_ENOMEM;

    int variant = (rules.energy == SC_ENERGY_GRADIENT ? SC_SEARCH_GRADIENT : 0) |
                  (rules.weighted ? SC_SEARCH_WEIGHTED : 0) | (rules.masked ? SC_SEARCH_MASKED : 0);
    *search = (struct sc_search){
        .luma = {memory + bands_size + SC_ROW_PADDING, (ptrdiff_t)stride, width, height, 1, 0, 0},
        .kernels = kernels,
        .active = rules.masked ? &kernels->wide_search[variant] : &kernels->search[variant],
        .memory = search->memory,
        .variant = variant,
        .width = width,
        .band_count = count,
        .bands = (struct sc_search_band *)memory,
        .zero_costs = memory + bands_size + planes_size,
        .costs_stride = costs_stride,
        .cost_size = rules.masked ? sizeof(int32_t) : sizeof(uint16_t),
        .stale = true,
    };
    if (rules.weighted) {
        search->weights = search->luma;
        search->weights.data += plane_size;
    }
    memset(search->zero_costs, 0, costs_stride);
    for (int b = 0; b < count; b++)
        search->bands[b] = (struct sc_search_band){
            .view = {.stride = (ptrdiff_t)stride,
                     .rows = sc_band_rows(height, b),
                     .weights_offset = (ptrdiff_t)plane_size,
                     .step_penalty = rules.step_penalty,
                     .unmarked_cost = sc_unmarked_cost(height)},
            .luma = sc_plane_row(&search->luma, b * SC_BAND_ROWS),
        };
    return SC_OK;
}

void sc_search_free(struct sc_search *search)
{
    sc_buffer_free(&search->memory);
}

/* Points a band at its neighbours' rows, which move independently of its own. */
static const struct sc_band *link_band(struct sc_search *search, int b)
{
    struct sc_search_band *band = &search->bands[b];
    struct sc_band *view = &band->view;
    view->luma = band->luma;
    view->width = search->width;
    view->above = b ? band[-1].luma + (SC_BAND_ROWS - 1) * view->stride : band->luma;
    /* Only the gradient looks down. For the others, another thread may be moving the next band. */
    view->below = search->variant & SC_SEARCH_GRADIENT && b + 1 < search->band_count
                      ? band[1].luma
                      : band->luma + (view->rows - 1) * view->stride;
    view->costs_above = b ? band[-1].view.costs : search->zero_costs;
    return view;
}

static void repeat_edges(struct sc_search_band *band, int width)
{
    uint8_t *row = band->luma;
    for (int y = 0; y < band->view.rows; y++, row += band->view.stride) {
        row[-1] = row[0];
        row[width] = row[width - 1];
    }
}

static bool is_narrow(const struct sc_search *search)
{
    return search->cost_size == sizeof(uint16_t);
}

static void choose_bias(const struct sc_search *search, struct sc_band *band)
{
    uint16_t *costs = band->costs;
    int least = costs[search->kernels->cheapest(costs, band->width)];
    if (least <= SC_COST_HEADROOM)
        return;
    band->bias = least - SC_COST_HEADROOM;
    for (int x = 0; x < band->width; x++)
        costs[x] = (uint16_t)(costs[x] - band->bias);
}

/* Readies a band for costs that owe nothing to its earlier ones. */
static struct sc_band *reset_band(struct sc_search *search, int b)
{
    /* 16-bit rows lie closer together, and leave the other half of the memory untouched. */
    size_t stride =
        is_narrow(search) ? search->costs_stride / 2 + SC_ROW_PADDING / 2 : search->costs_stride;
    struct sc_band *band = &search->bands[b].view;
    repeat_edges(&search->bands[b], search->width);
    band->costs = search->zero_costs + search->costs_stride + SC_ROW_PADDING + b * stride;
    band->bias = 0;
    link_band(search, b);
    return band;
}

static void compute_all_costs(struct sc_search *search)
{
    for (int b = 0; b < search->band_count; b++) {
        struct sc_band *band = reset_band(search, b);
        memset(band->costs, 0, (size_t)search->width * search->cost_size);
        search->active->update(band, (struct sc_span){0, search->width});
        if (is_narrow(search))
            choose_bias(search, band);
    }
    search->stale = false;
    search->full_passes++;
}

void sc_search_set_costs(struct sc_search *search, const uint16_t *costs, const int32_t *biases)
{
    for (int b = 0; b < search->band_count; b++, costs += search->width) {
        struct sc_band *band = reset_band(search, b);
        memcpy(band->costs, costs, (size_t)search->width * sizeof *costs);
        band->bias = biases[b];
    }
    search->stale = false;
}

static int cheapest_end(const struct sc_search *search)
{
    const void *costs = search->bands[search->band_count - 1].view.costs;
    if (is_narrow(search))
        return search->kernels->cheapest(costs, search->width);
    const int32_t *wide = costs;
    int least = INT32_MAX, best = 0;
    for (int x = 0; x < search->width; x++)
        least = sc_min(least, wide[x]);
    while (wide[best] != least)
        best++;
    return best;
}

/* Two tables meeting midway save at most 45%, but the tie rule needs all optimal seams followed. */
int sc_search_trace(const struct sc_search *search, struct sc_piece *seam, struct sc_span bands,
                    int x)
{
    if (bands.end == search->band_count)
        x = cheapest_end(search);
    for (int b = bands.end - 1; b >= bands.first; b--) {
        const struct sc_band *band = &search->bands[b].view;
        if (is_narrow(search) ? ((const uint16_t *)band->costs)[x] + band->bias >= SC_SATURATED
                              : ((const int32_t *)band->costs)[x] == SC_IMPASSABLE)
            return SC_NO_COLUMN;
        seam[b].column = x;
        x = search->active->trace(band, &seam[b]);
    }
    /* Above the picture x means nothing, and must not pass for a failure. */
    return bands.first ? x : 0;
}

void sc_search_close_gap(const struct sc_search *search, int b, struct sc_piece piece)
{
    struct sc_search_band *band = &search->bands[b];
    struct sc_band *view = &band->view;
    int width = search->width;
    /* Slabs of columns would halve these moves, but copying their borders costs as much. */
    bool from_left = piece.column < width / 2;
    search->kernels->close_gap(band->luma, view->stride, view->rows, width + 1, 1, piece,
                               from_left);
    if (search->variant & SC_SEARCH_WEIGHTED)
        search->kernels->close_gap(band->luma + view->weights_offset, view->stride, view->rows,
                                   width + 1, 1, piece, from_left);
    search->kernels->close_gap(view->costs, 0, 1, width + 1, search->cost_size, piece, from_left);
    band->luma += from_left;
    view->costs = (uint8_t *)view->costs + (from_left ? search->cost_size : 0);
    if (piece.column < SC_BAND_ROWS || piece.column > width - SC_BAND_ROWS)
        repeat_edges(band, width);
}

static bool has_underflowed(const struct sc_band *band, struct sc_span changed)
{
    const uint16_t *costs = band->costs;
    uint16_t least = SC_SATURATED;
    for (int x = changed.first; x < changed.end; x++)
        least = costs[x] < least ? costs[x] : least;
    return least == 0;
}

void sc_search_update(struct sc_search *search, const struct sc_piece *seam, int b,
                      struct sc_span *changed)
{
    const struct sc_band *band = link_band(search, b);
    if (search->stale)
        return;
    /* A change starts beside the seam or in the row above, and spreads a column a row. Above the
     * picture, all that is known is that the seam is within a band's reach. */
    int x = seam[b ? b - 1 : 0].column;
    struct sc_span start =
        b ? (struct sc_span){sc_min(changed->first, x - 1), sc_max(changed->end, x + 1)}
          : (struct sc_span){x - SC_BAND_ROWS - 1, x + SC_BAND_ROWS + 1};
    /* Adding a constant where costs changed evenly, not recomputing, saves at most a tenth. */
    *changed =
        search->active->update(band, (struct sc_span){sc_max(start.first - band->rows, 0),
                                                      sc_min(start.end + band->rows, band->width)});
    if (band->bias && has_underflowed(band, *changed))
        search->stale = true;
}

void sc_search_prefetch(const struct sc_search *search, int b, struct sc_span columns)
{
    const struct sc_search_band *band = &search->bands[b];
    int first = sc_max(columns.first, 0), end = sc_min(columns.end, band->view.width);
    for (int y = 0; y < band->view.rows; y++)
        for (int x = first; x < end; x += SC_ALIGN) {
            const uint8_t *pixel = band->luma + y * band->view.stride + x;
            __builtin_prefetch(pixel, 0, 2);
            if (search->variant & SC_SEARCH_WEIGHTED)
                __builtin_prefetch(pixel + band->view.weights_offset, 0, 2);
        }
    for (int at = first * search->cost_size; at < end * search->cost_size; at += SC_ALIGN)
        __builtin_prefetch((const uint8_t *)band->view.costs + at, 0, 2);
}

static bool trace_seam(const struct sc_search *search, struct sc_piece *seam)
{
    return sc_search_trace(search, seam, (struct sc_span){0, search->band_count}, 0) !=
           SC_NO_COLUMN;
}

static void remove_seam(struct sc_search *search, const struct sc_piece *seam)
{
    struct sc_span changed = {0};
    search->width--;
    sc_search_close_gap(search, 0, seam[0]);
    for (int b = 0; b < search->band_count; b++) {
        if (b + 1 < search->band_count)
            sc_search_close_gap(search, b + 1, seam[b + 1]);
        sc_search_update(search, seam, b, &changed);
    }
}

bool sc_search_take_seam(struct sc_search *search, struct sc_piece *seam)
{
    if (search->stale || !trace_seam(search, seam)) {
        compute_all_costs(search);
        while (!trace_seam(search, seam)) {
            if (!is_narrow(search))
                return false;
            search->cost_size = sizeof(int32_t);
            search->active = &search->kernels->wide_search[search->variant];
            compute_all_costs(search);
        }
    }
    remove_seam(search, seam);
    return true;
}
