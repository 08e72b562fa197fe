/* The search's kernels for any vector size. Include a vector_*.h first.
 *
 * A tile of costs stays in registers for a whole band, as pairs of vectors: even columns and odd
 * ones. Pixel differences are then taken on bytes and widened where they lie, and half of
 * all neighbours are simply the other vector of the pair. */
#ifndef SC_CPU_SEARCH_TMPL_H
#define SC_CPU_SEARCH_TMPL_H

#include <string.h>

#include "cpu/kernels.h"

#define PAIR_COLUMNS (2 * VEC_CELLS)
/* A tile's ends go wrong by one column a row, unless they are the picture's edges. */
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
    /* The shifted vector is ready last, so it joins last. */
    choice->best.even = v_min(v_min(costs.even, choice->right.even), choice->left.even);
    choice->best.odd = v_min(v_min(costs.odd, choice->left.odd), choice->right.odd);
    costs = add_bytes(choice->best, own);
    return variant & SC_SEARCH_WEIGHTED ? add_bytes(costs, v_load(luma + rules->weights_offset))
                                        : costs;
}

SC_INLINE void update_tile(const struct sc_band *band, int x, int pairs, struct sc_span *changed,
                           int variant)
{
    const vec outside = v_splat(SC_SATURATED);
    const struct rules rules = rules_of(band);
    struct pair tile[MAX_PAIRS + 1];
#pragma GCC unroll 8
    for (int i = 0; i < pairs; i++)
        v_load_split(&tile[i].even, &tile[i].odd,
                     (const uint16_t *)band->costs_above + x + i * PAIR_COLUMNS);
    tile[pairs].even = outside;

    const uint8_t *up = band->above + x, *luma = band->luma + x;
    for (int rows = band->rows; rows; rows--, up = luma, luma += band->stride) {
        const uint8_t *down = rows > 1 ? luma + band->stride : band->below + x;
        vec before = outside;
#pragma GCC unroll 8
        for (int i = 0; i < pairs; i++) {
            struct choice choice;
            struct pair old = tile[i];
            int at = i * PAIR_COLUMNS;
            tile[i] = advance_pair(&choice, &rules, before, old, tile[i + 1].even, up + at,
                                   luma + at, down + at, variant);
            before = old.odd;
        }
    }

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

SC_INLINE struct sc_span update(const struct sc_band *band, struct sc_span columns, int variant)
{
    int width = band->width, most = sc_min(width / PAIR_COLUMNS, MAX_PAIRS);
    if (most * PAIR_COLUMNS <= 2 * HALO)
        return sc_search_kernels_c[variant].update(band, columns);

    struct sc_span changed = {width, 0};
    int reach = sc_min(columns.end + HALO, width);
    for (int first = columns.first;;) {
        int x = sc_max(first - HALO, 0);
        int pairs = sc_min(sc_div_up(reach - x, PAIR_COLUMNS), most);
        x = sc_min(x, width - pairs * PAIR_COLUMNS);
        switch (pairs) {
        case 1:
            update_tile(band, x, 1, &changed, variant);
            break;
        case 2:
            update_tile(band, x, 2, &changed, variant);
            break;
        case 3:
            update_tile(band, x, 3, &changed, variant);
            break;
        case 4:
            update_tile(band, x, 4, &changed, variant);
            break;
#if MAX_PAIRS > 5
        case 5:
            update_tile(band, x, 5, &changed, variant);
            break;
        case 6:
            update_tile(band, x, 6, &changed, variant);
            break;
        case 7:
            update_tile(band, x, 7, &changed, variant);
            break;
#endif
        default:
            update_tile(band, x, MAX_PAIRS, &changed, variant);
        }
        int end = x + pairs * PAIR_COLUMNS;
        if (end >= reach)
            return changed;
        first = end - HALO;
    }
}

/* Each instruction set has its own, since the rows depend on each other and every instruction
 * counts. */
SC_INLINE int trace(const struct sc_band *band, struct sc_piece *piece, int variant);

#define TRACE_COLUMNS 32

/* Ends a trace. Each row has a bit for each column from `x` on: whether the pixel straight above is
 * a best choice, and whether the left one is. */
SC_INLINE int follow_steps(struct sc_piece *piece, int x, int rows, const uint32_t *straight,
                           const uint32_t *leftward)
{
    int lane = piece->column - x;
    uint32_t steps = 0;
    for (int row = rows - 1, shift = 0; row >= 0; row--, shift += 2) {
        uint32_t left = leftward[row] & ~straight[row], right = ~(leftward[row] | straight[row]);
        int next = lane + (int)(right >> lane & 1) - (int)(left >> lane & 1);
        steps |= (uint32_t)(next - lane + 1) << shift;
        lane = next;
    }
    piece->steps = steps;
    return x + lane;
}

#define DEFINE_VARIANT(variant)                                                                    \
    static struct sc_span update_##variant(const struct sc_band *band, struct sc_span columns)     \
    {                                                                                              \
        return update(band, columns, variant);                                                     \
    }                                                                                              \
    static int trace_##variant(const struct sc_band *band, struct sc_piece *piece)                 \
    {                                                                                              \
        return band->width < TRACE_COLUMNS ? sc_search_kernels_c[variant].trace(band, piece)       \
                                           : trace(band, piece, variant);                          \
    }
SC_FOR_EACH_SEARCH_VARIANT(DEFINE_VARIANT)

static int cheapest(const uint16_t *costs, int width)
{
    int least = SC_SATURATED, x = 0;
    vec smallest = v_splat(least);
    for (; x + VEC_CELLS <= width; x += VEC_CELLS)
        smallest = v_min(smallest, v_load(costs + x));
    least = v_smallest(smallest);
    for (; x < width; x++)
        least = sc_min(least, costs[x]);
    for (x = 0;; x += VEC_CELLS) {
        uint32_t found = v_equal_mask(v_load(costs + x), v_splat(least));
        if (found)
            return x + __builtin_ctz(found) / MASK_BITS;
    }
}

/* Gaps are closed a slab at a time: a vector, or two small ones, which NEON moves together. */
#define SLAB_VECTORS (VEC_BYTES < 32 ? 2 : 1)
#define SLAB_BYTES (SLAB_VECTORS * VEC_BYTES)

struct slab {
    vec parts[SLAB_VECTORS];
};

SC_INLINE struct slab load_slab(const uint8_t *from)
{
    struct slab slab;
    for (int i = 0; i < SLAB_VECTORS; i++)
        slab.parts[i] = v_load(from + i * VEC_BYTES);
    return slab;
}

SC_INLINE void store_slab(uint8_t *to, struct slab slab)
{
    for (int i = 0; i < SLAB_VECTORS; i++)
        v_store(to + i * VEC_BYTES, slab.parts[i]);
}

/* Moves the bytes from `gap + step` on to `gap`, until `end` is passed. `direction` is 1 or -1, and
 * with -1 `gap` is the lowest address of the first slab. All but the first store are aligned. */
SC_INLINE void slide(uint8_t *gap, const uint8_t *end, int step, int direction)
{
    uint8_t *at = direction > 0 ? gap + SLAB_BYTES - (uintptr_t)gap % SLAB_BYTES
                                : gap - 1 - (uintptr_t)(gap - 1) % SLAB_BYTES;
    struct slab head = load_slab(gap + step);
    for (; direction > 0 ? at < end : at + SLAB_BYTES > end; at += direction * SLAB_BYTES)
        store_slab(at, load_slab(at + step));
    store_slab(gap, head);
}

static void close_gap(uint8_t *first_row, ptrdiff_t stride, int rows, int width, int cell_size,
                      struct sc_piece piece, bool from_left)
{
    uint8_t *row = first_row + rows * stride;
    if (from_left) {
        for (; rows; rows--, sc_piece_climb(&piece)) {
            row -= stride;
            slide(row + (ptrdiff_t)(piece.column + 1) * cell_size - SLAB_BYTES, row, -cell_size,
                  -1);
        }
    } else {
        for (; rows; rows--, sc_piece_climb(&piece)) {
            row -= stride;
            slide(row + (ptrdiff_t)piece.column * cell_size, row + (ptrdiff_t)width * cell_size,
                  cell_size, 1);
        }
    }
}

/* Each run of 64 columns has a count of the pixels that are left before it. pdep finds a pixel
 * within a run; where it may be slow, as on AMD before Zen 3, each run keeps a list instead. The
 * rows of a band take turns, which hides the latency of each. */
static void replay(uint64_t *kept, const struct sc_order *order, int band, void *scratch)
{
    int runs = sc_div_up(order->width, 64), rows = sc_band_rows(order->height, band);
    int counted = (int)sc_round_up((size_t)runs, VEC_CELLS);
    if (counted * 64 > INT16_MAX) {
        sc_replay_c(kept, order, band, scratch);
        return;
    }
    int16_t *counts = scratch;
    for (int row = 0; row < rows; row++)
        for (int run = 0; run < counted; run++)
            counts[row * counted + run] = (int16_t)(run * 64);
#ifndef HAS_FAST_PDEP
    uint8_t(*lists)[SC_REPLAY_LIST_SIZE] = (void *)(counts + sc_round_up(rows * counted, 32));
    for (int i = 0; i < SC_REPLAY_LIST_SIZE; i++)
        lists[0][i] = (uint8_t)i;
    for (int i = 1; i < rows * runs; i++)
        memcpy(lists[i], lists[0], sizeof *lists);
#endif

    for (int seam = 0; seam < order->seams; seam++) {
        struct sc_piece piece = sc_order_seam(order, seam)[band];
        int word[SC_BAND_ROWS], rank[SC_BAND_ROWS];
        for (int row = rows - 1; row >= 0; row--, sc_piece_climb(&piece)) {
            int16_t *before = counts + row * counted;
            int run = counted - 1;
            for (int i = 0; i < counted; i += VEC_CELLS)
                run -= v_decrement_above(before + i, v_splat(piece.column));
            word[row] = row * runs + run;
            rank[row] = piece.column - before[run];
        }
        /* In a loop of their own, these stores do not keep later loads waiting for an address. */
        for (int row = rows - 1; row >= 0; row--) {
#ifdef HAS_FAST_PDEP
            kept[word[row]] ^= _pdep_u64((uint64_t)1 << rank[row], kept[word[row]]);
#else
            uint8_t *taken = lists[word[row]] + rank[row];
            kept[word[row]] ^= (uint64_t)1 << *taken;
            for (int i = 0; i < 64; i += VEC_BYTES)
                v_store(taken + i, v_load(taken + i + 1));
#endif
        }
    }
}

static void init_from_template(struct sc_kernels *kernels)
{
#define REGISTER(variant)                                                                          \
    kernels->search[variant] = (struct sc_search_kernels){update_##variant, trace_##variant};
    SC_FOR_EACH_SEARCH_VARIANT(REGISTER)
    kernels->cheapest = cheapest;
    kernels->close_gap = close_gap;
    kernels->replay = replay;
}

#endif
