/* The search's kernels for any vector size. Include one of cpu/vector first.
 *
 * A tile of costs stays in registers for a whole band, as pairs of vectors: even columns and odd
 * ones. Pixel differences are then taken on bytes and widened where they lie, and half of
 * all neighbours are simply the other vector of the pair. */
#ifndef SC_CPU_SEARCH_TMPL_H
#define SC_CPU_SEARCH_TMPL_H

#include "cpu/kernels.h"
#include "cpu/removal_tmpl.h"

#define PAIR_COLUMNS (2 * VEC_CELLS)
/* Errors creep in from a tile's ends by one column a row, so this many are discarded. */
#define HALO 16
_Static_assert(HALO >= SC_BAND_ROWS, "a band outruns the halo");
#define HALO_VECTORS ((HALO + VEC_CELLS - 1) / VEC_CELLS)

/* Stores the cells that are not in a halo, and returns a mask of those that changed. A vector that
 * is wider than a halo brings its own, which stores a part. */
#if VEC_CELLS <= HALO
SC_INLINE uint32_t v_commit(uint16_t *cells, vec v, bool skip_first, bool skip_last)
{
    if (skip_first || skip_last)
        return 0;
    uint32_t changed = ~v_equal_mask(v_load(cells), v);
    v_store(cells, v);
    return changed;
}
#endif

struct pair {
    vec even, odd;
};

/* What it costs to reach each pixel from the upper left and right, and the best of all three. */
struct choice {
    struct pair left, right, best;
};

/* A band's constants, in registers. */
struct rules {
    ptrdiff_t weights_offset;
    vec step_penalty;
};

SC_INLINE struct rules rules_of(const struct sc_band *band)
{
    return (struct rules){band->weights_offset, v_splat(band->step_penalty)};
}

SC_INLINE struct pair add_cells(struct pair costs, vec cells)
{
    return (struct pair){v_add_saturated(costs.even, cells), v_add_saturated(costs.odd, cells)};
}

SC_INLINE struct pair add_bytes(struct pair costs, vec bytes)
{
    return (struct pair){v_add_saturated(costs.even, v_even_bytes(bytes)),
                         v_add_saturated(costs.odd, v_odd_bytes(bytes))};
}

/* Advances `costs` by one row. `before` and `after` hold their outer neighbours. */
SC_INLINE struct pair advance_pair(struct choice *choice, const struct rules *rules, vec before,
                                   struct pair costs, vec after, const uint8_t *up,
                                   const uint8_t *luma, const uint8_t *down, int variant)
{
    vec west = v_load(luma - 1), east = v_load(luma + 1), north = v_load(up);
    vec own = v_bytes_distance(west, east);
    choice->left = (struct pair){v_left_neighbours(before, costs.odd), costs.even};
    choice->right = (struct pair){costs.odd, v_right_neighbours(costs.even, after)};
    if (variant & SC_SEARCH_GRADIENT) {
        own = v_bytes_average(own, v_bytes_distance(north, v_load(down)));
    } else {
        choice->left = add_bytes(choice->left, v_bytes_distance(north, west));
        choice->right = add_bytes(choice->right, v_bytes_distance(north, east));
    }
    if (variant & SC_SEARCH_WEIGHTED) {
        choice->left = add_cells(choice->left, rules->step_penalty);
        choice->right = add_cells(choice->right, rules->step_penalty);
    }
    /* The shifted vector is compared last, because it takes longest to compute. */
    choice->best.even = v_min(v_min(costs.even, choice->right.even), choice->left.even);
    choice->best.odd = v_min(v_min(costs.odd, choice->left.odd), choice->right.odd);
    costs = add_bytes(choice->best, own);
    return variant & SC_SEARCH_WEIGHTED ? add_bytes(costs, v_load(luma + rules->weights_offset))
                                        : costs;
}

/* What a row of pixels makes of the costs from below it: those that it hands straight up, and to
 * the upper left and right. */
struct offer {
    struct pair straight, left, right;
};

SC_INLINE struct offer offer_pair(const struct rules *rules, struct pair costs, const uint8_t *up,
                                  const uint8_t *luma, const uint8_t *down, int variant)
{
    vec west = v_load(luma - 1), east = v_load(luma + 1), north = v_load(up);
    vec own = v_bytes_distance(west, east);
    if (variant & SC_SEARCH_GRADIENT)
        own = v_bytes_average(own, v_bytes_distance(north, v_load(down)));
    struct pair straight = add_bytes(costs, own), aslant = straight;
    if (variant & SC_SEARCH_WEIGHTED) {
        straight = add_bytes(straight, v_load(luma + rules->weights_offset));
        aslant = add_cells(straight, rules->step_penalty);
    }
    if (variant & SC_SEARCH_GRADIENT)
        return (struct offer){straight, aslant, aslant};
    return (struct offer){straight, add_bytes(aslant, v_bytes_distance(north, west)),
                          add_bytes(aslant, v_bytes_distance(north, east))};
}

SC_INLINE void fetch_row(const struct sc_band *band, const uint8_t *row)
{
#pragma GCC unroll 16
    for (int i = 0; i < SC_FETCHES; i++)
        __builtin_prefetch(row + i * band->ahead_step, 0, 2);
}

/* A byte for each column of a pair: all ones where `a` and `b` are equal. */
SC_INLINE vec equal_columns(struct pair a, struct pair b)
{
    return v_select(v_splat(0xff), v_equal(a.even, b.even), v_equal(a.odd, b.odd));
}

SC_INLINE vec steps_of(const struct choice *choice, struct pair straight)
{
    return ~equal_columns(choice->best, straight) &
           (equal_columns(choice->best, choice->left) | v_splat(0x0101));
}

SC_INLINE void load_tile(struct pair *tile, const struct sc_band *band, int x, int pairs)
{
#pragma GCC unroll 8
    for (int i = 0; i < pairs; i++)
        v_load_split(&tile[i].even, &tile[i].odd,
                     (const uint16_t *)band->start_costs + x + i * PAIR_COLUMNS);
}

SC_INLINE void sweep_down(struct pair *tile, const struct sc_band *band, int x, int pairs,
                          bool fetches, struct sc_moves *moves, int variant)
{
    const vec outside = v_splat(SC_SATURATED);
    const struct rules rules = rules_of(band);
    int8_t *steps = moves ? moves->steps : NULL;
    if (moves) {
        moves->first = x;
        moves->count = pairs * PAIR_COLUMNS;
    }
    const uint8_t *up = band->above + x, *luma = band->luma + x;
    for (ptrdiff_t rows = band->rows, ahead = 0; rows; rows--, up = luma, luma += band->stride) {
        const uint8_t *down = rows > 1 ? luma + band->stride : band->below + x;
        if (fetches) {
            fetch_row(band, band->ahead + ahead);
            ahead += band->stride;
        }
        vec before = outside;
#pragma GCC unroll 8
        for (int i = 0; i < pairs; i++) {
            struct choice choice;
            struct pair old = tile[i];
            int at = i * PAIR_COLUMNS;
            tile[i] = advance_pair(&choice, &rules, before, old,
                                   i + 1 < pairs ? tile[i + 1].even : outside, up + at, luma + at,
                                   down + at, variant);
            before = old.odd;
            if (moves) {
                v_store(steps, steps_of(&choice, old));
                steps += PAIR_COLUMNS;
            }
        }
    }
}

SC_INLINE void sweep_up(struct pair *tile, const struct sc_band *band, int x, int pairs,
                        bool fetches, int variant)
{
    const vec outside = v_splat(SC_SATURATED);
    const struct rules rules = rules_of(band);
    const uint8_t *down = band->below + x, *luma = band->luma + (band->rows - 1) * band->stride + x;
    for (ptrdiff_t rows = band->rows, ahead = 0; rows; rows--, down = luma, luma -= band->stride) {
        const uint8_t *up = rows > 1 ? luma - band->stride : band->above + x;
        if (fetches) {
            fetch_row(band, band->ahead + ahead);
            ahead += band->stride;
        }
        /* An odd cell has to wait for the offers of the next pair. */
        vec right_before = outside, left_before = outside;
#pragma GCC unroll 8
        for (int i = 0; i < pairs; i++) {
            int at = i * PAIR_COLUMNS;
            struct offer o = offer_pair(&rules, tile[i], up + at, luma + at, down + at, variant);
            if (i)
                tile[i - 1].odd =
                    v_min(tile[i - 1].odd, v_right_neighbours(left_before, o.left.even));
            tile[i].even = v_min(v_min(o.straight.even, o.left.odd),
                                 v_left_neighbours(right_before, o.right.odd));
            tile[i].odd = v_min(o.straight.odd, o.right.even);
            right_before = o.right.odd;
            left_before = o.left.even;
        }
        tile[pairs - 1].odd = v_min(tile[pairs - 1].odd, v_right_neighbours(left_before, outside));
    }
}

SC_INLINE void update_tile(const struct sc_band *band, int x, int pairs, struct sc_span *changed,
                           bool fetches, int variant, enum sc_direction direction)
{
    struct pair tile[MAX_PAIRS];
    load_tile(tile, band, x, pairs);
    if (direction == SC_DOWN)
        sweep_down(tile, band, x, pairs, fetches, NULL, variant);
    else
        sweep_up(tile, band, x, pairs, fetches, variant);

    const vec bias = v_splat(band->bias);
    bool inner_start = x > 0, inner_end = x + pairs * PAIR_COLUMNS < band->width;
    uint16_t *costs = (uint16_t *)band->costs + x;
    /* Which vectors changed is found without branches, which would be unpredictable. */
    uint32_t masks[2 * MAX_PAIRS], any = 0;
#pragma GCC unroll 8
    for (int i = 0; i < pairs; i++) {
        vec merged[2];
        v_merge(merged, v_sub_saturated(tile[i].even, bias), v_sub_saturated(tile[i].odd, bias));
#pragma GCC unroll 2
        for (int v = 2 * i; v < 2 * i + 2; v++) {
            masks[v] =
                v_commit(costs + v * VEC_CELLS, merged[v & 1], v < HALO_VECTORS && inner_start,
                         v >= 2 * pairs - HALO_VECTORS && inner_end);
            any |= (uint32_t)(masks[v] != 0) << v;
        }
    }
    if (!any)
        return;
    int first = __builtin_ctz(any), last = 31 - __builtin_clz(any);
    changed->first =
        sc_min(changed->first, x + first * VEC_CELLS + __builtin_ctz(masks[first]) / MASK_BITS);
    changed->end = x + (last + 1) * VEC_CELLS - __builtin_clz(masks[last]) / MASK_BITS;
}

SC_INLINE struct sc_span update(const struct sc_band *band, struct sc_span columns, int variant,
                                enum sc_direction direction)
{
    int width = band->width, most = sc_min(width / PAIR_COLUMNS, MAX_PAIRS);
    if (most * PAIR_COLUMNS <= 2 * HALO)
        return sc_search_kernels_c[variant].update[direction](band, columns);

    struct sc_span changed = {width, 0};
    int reach = sc_min(columns.end + HALO, width);
    bool fetches = band->ahead;
    for (int first = columns.first;; fetches = false) {
        int x = sc_max(first - HALO, 0);
        int pairs = sc_min(sc_div_up(reach - x, PAIR_COLUMNS), most);
        x = sc_min(x, width - pairs * PAIR_COLUMNS);
        switch (pairs) {
        case 1:
            update_tile(band, x, 1, &changed, fetches, variant, direction);
            break;
        case 2:
            update_tile(band, x, 2, &changed, fetches, variant, direction);
            break;
        case 3:
            update_tile(band, x, 3, &changed, fetches, variant, direction);
            break;
        case 4:
            update_tile(band, x, 4, &changed, fetches, variant, direction);
            break;
#if MAX_PAIRS > 5
        case 5:
            update_tile(band, x, 5, &changed, fetches, variant, direction);
            break;
        case 6:
            update_tile(band, x, 6, &changed, fetches, variant, direction);
            break;
        case 7:
            update_tile(band, x, 7, &changed, fetches, variant, direction);
            break;
#endif
        default:
            update_tile(band, x, MAX_PAIRS, &changed, fetches, variant, direction);
        }
        int end = x + pairs * PAIR_COLUMNS;
        if (end >= reach)
            return changed;
        first = end - HALO;
    }
}

SC_INLINE void spread_tile(const struct sc_band *band, int first, int pairs, struct sc_moves *moves,
                           int variant)
{
    const int x = sc_min(first, band->width - pairs * PAIR_COLUMNS);
    SC_ASSUME(moves);
    struct pair tile[MAX_PAIRS];
    load_tile(tile, band, x, pairs);
    sweep_down(tile, band, x, pairs, false, moves, variant);
    const vec bias = v_splat(band->bias);
#pragma GCC unroll 8
    for (int i = 0; i < pairs; i++) {
        vec merged[2];
        v_merge(merged, v_sub_saturated(tile[i].even, bias), v_sub_saturated(tile[i].odd, bias));
        v_store((uint16_t *)band->costs + x + i * PAIR_COLUMNS, merged[0]);
        v_store((uint16_t *)band->costs + x + i * PAIR_COLUMNS + VEC_CELLS, merged[1]);
    }
}

/* The cheapest seams stay within `reach`, so a tile that covers it needs no halo. */
SC_INLINE bool spread(const struct sc_band *band, struct sc_span reach, struct sc_moves *moves,
                      int variant)
{
    const int count = reach.end - reach.first;
    if (count > 64 || band->width < 64)
        return false;
    if (count <= 32 && PAIR_COLUMNS <= 32)
        spread_tile(band, reach.first, 32 / PAIR_COLUMNS, moves, variant);
    else
        spread_tile(band, reach.first, 64 / PAIR_COLUMNS, moves, variant);
    return true;
}

/* This many columns hold every pixel that can affect a seam within one band. */
#define TRACE_COLUMNS 32

#if PAIR_COLUMNS <= TRACE_COLUMNS
SC_INLINE int trace(const struct sc_band *band, struct sc_piece *piece, int variant)
{
    const int pairs = TRACE_COLUMNS / PAIR_COLUMNS;
    int x = sc_clamp(piece->column - SC_BAND_ROWS, 0, band->width - TRACE_COLUMNS);
    struct pair tile[MAX_PAIRS];
    struct sc_moves moves;
    SC_ASSUME(band->rows > 0);
    load_tile(tile, band, x, pairs);
    sweep_down(tile, band, x, pairs, false, &moves, variant);
    return sc_follow_moves(&moves, band->rows, piece);
}
#else
/* A pair of these vectors is twice as wide as a trace needs, so the including file defines it. */
SC_INLINE int trace(const struct sc_band *band, struct sc_piece *piece, int variant);
#endif

#define DEFINE_VARIANT(variant)                                                                    \
    static struct sc_span down_##variant(const struct sc_band *band, struct sc_span columns)       \
    {                                                                                              \
        return update(band, columns, variant, SC_DOWN);                                            \
    }                                                                                              \
    static struct sc_span up_##variant(const struct sc_band *band, struct sc_span columns)         \
    {                                                                                              \
        return update(band, columns, variant, SC_UP);                                              \
    }                                                                                              \
    static bool spread_##variant(const struct sc_band *band, struct sc_span reach,                 \
                                 struct sc_moves *moves)                                           \
    {                                                                                              \
        return spread(band, reach, moves, variant);                                                \
    }                                                                                              \
    static int trace_##variant(const struct sc_band *band, struct sc_piece *piece)                 \
    {                                                                                              \
        return band->width < TRACE_COLUMNS ? sc_search_kernels_c[variant].trace(band, piece)       \
                                           : trace(band, piece, variant);                          \
    }
SC_FOR_EACH_SEARCH_VARIANT(DEFINE_VARIANT)

SC_INLINE vec sums_at(const uint16_t *down, const uint16_t *up, int x)
{
    return v_add_saturated(v_load(down + x), v_load(up + x));
}

static struct sc_minimum meet(const void *down, const void *up, struct sc_span columns)
{
    const int last = columns.end - VEC_CELLS;
    if (last < columns.first)
        return sc_search_kernels_c[0].meet(down, up, columns);
    vec least = sums_at(down, up, last);
    for (int x = columns.first; x < last; x += VEC_CELLS)
        least = v_min(least, sums_at(down, up, x));
    const int cost = v_smallest(least);
    least = v_splat(cost);
    int first = columns.first, end = last;
    uint32_t found;
    while (!(found = v_equal_mask(sums_at(down, up, first), least)))
        first = sc_min(first + VEC_CELLS, last);
    first += __builtin_ctz(found) / MASK_BITS;
    while (!(found = v_equal_mask(sums_at(down, up, end), least)))
        end = sc_max(end - VEC_CELLS, columns.first);
    return (struct sc_minimum){cost, {first, end + VEC_CELLS - __builtin_clz(found) / MASK_BITS}};
}

static void init_from_template(struct sc_kernels *kernels)
{
#define REGISTER(variant)                                                                          \
    kernels->search[variant] = (struct sc_search_kernels){                                         \
        {down_##variant, up_##variant}, spread_##variant, trace_##variant, meet};
    SC_FOR_EACH_SEARCH_VARIANT(REGISTER)
    kernels->close_gap = close_gap;
#ifndef HAS_FAST_PDEP
    kernels->replay = replay;
#endif
}

#endif
