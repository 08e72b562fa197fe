/* Takes seams out of rows and out of selections, for any vector size. Include one of cpu/vector
 * first. */
#ifndef SC_CPU_REMOVAL_TMPL_H
#define SC_CPU_REMOVAL_TMPL_H

#include <string.h>

#include "cpu/kernels.h"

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

/* Closes the gaps in a whole band of bytes. Two slabs hold every row's gap, and the rest of all
 * rows moves alike, so only one loop can be mispredicted, and cache misses overlap. */
SC_INLINE void slide_band(uint8_t *first_row, ptrdiff_t stride, int width, struct sc_piece piece,
                          int direction)
{
    static const uint8_t from_gap_on[] = {[2 * SLAB_BYTES... 4 * SLAB_BYTES - 1] = 0xff};
    uint8_t *ragged = first_row + piece.column - (SC_BAND_ROWS - 1);
    ragged -= (uintptr_t)ragged % SLAB_BYTES;
    ptrdiff_t origin = 2 * SLAB_BYTES + (ragged - first_row) - (direction < 0);
    uint8_t *at = ragged + (SC_BAND_ROWS - 1) * stride;
#pragma GCC unroll 3
    for (int rows = SC_BAND_ROWS; rows; rows--, at -= stride, sc_piece_climb(&piece)) {
        vec moved[2 * SLAB_VECTORS];
#pragma GCC unroll 4
        for (int i = 0; i < 2 * SLAB_VECTORS; i++) {
            const uint8_t *from = at + i * VEC_BYTES;
            moved[i] = v_select(v_load(from_gap_on + (origin - piece.column) + i * VEC_BYTES),
                                v_load(from + (direction > 0)), v_load(from - (direction < 0)));
        }
#pragma GCC unroll 4
        for (int i = 0; i < 2 * SLAB_VECTORS; i++)
            v_store(at + i * VEC_BYTES, moved[i]);
    }
    for (at = ragged + (direction > 0 ? 2 : -1) * SLAB_BYTES;
         direction > 0 ? at < first_row + width : at + SLAB_BYTES > first_row;
         at += direction * SLAB_BYTES)
#pragma GCC unroll 15
        for (int row = 0; row < SC_BAND_ROWS; row++)
            store_slab(at + row * stride, load_slab(at + row * stride + direction));
}

static void close_gap(uint8_t *first_row, ptrdiff_t stride, int rows, int width, int cell_size,
                      struct sc_piece piece, bool from_left)
{
    if (rows == SC_BAND_ROWS && cell_size == 1) {
        if (from_left)
            slide_band(first_row, stride, width, piece, -1);
        else
            slide_band(first_row, stride, width, piece, 1);
        return;
    }
    for (int y = rows - 1; y >= 0; y--, sc_piece_climb(&piece)) {
        uint8_t *row = first_row + y * stride, *gap = row + (ptrdiff_t)piece.column * cell_size;
        if (from_left)
            slide(gap + cell_size - SLAB_BYTES, row, -cell_size, -1);
        else
            slide(gap, row + (ptrdiff_t)width * cell_size, cell_size, 1);
    }
}

#ifndef HAS_FAST_PDEP
/* Each run of 64 columns has a count of the pixels that are left before it, and a list of its own.
 * The rows of a band take turns, which hides the latency of each. */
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
    uint8_t(*lists)[SC_REPLAY_LIST_SIZE] = (void *)(counts + sc_round_up(rows * counted, 32));
    for (int i = 0; i < SC_REPLAY_LIST_SIZE; i++)
        lists[0][i] = (uint8_t)i;
    for (int i = 1; i < rows * runs; i++)
        memcpy(lists[i], lists[0], sizeof *lists);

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
            uint8_t *taken = lists[word[row]] + rank[row];
            kept[word[row]] ^= (uint64_t)1 << *taken;
            for (int i = 0; i < 64; i += VEC_BYTES)
                v_store(taken + i, v_load(taken + i + 1));
        }
    }
}
#endif

#endif
