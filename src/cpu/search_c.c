/* The search's kernels in plain C. */
#include <string.h>

#include "cpu/plain_search_tmpl.h"

#define DEFINE_NARROW(variant) DEFINE_SEARCH(narrow, variant, false)
SC_FOR_EACH_SEARCH_VARIANT(DEFINE_NARROW)

static struct sc_minimum meet_narrow(const void *down, const void *up, struct sc_span columns)
{
    return meet(down, up, columns, false);
}

#define NARROW(variant) SEARCH_KERNELS(narrow, variant),
const struct sc_search_kernels sc_search_kernels_c[] = {SC_FOR_EACH_SEARCH_VARIANT(NARROW)};

static void close_gap_c(uint8_t *first_row, ptrdiff_t stride, int rows, int width, int cell_size,
                        struct sc_piece piece, bool from_left)
{
    for (int row = rows - 1; row >= 0; row--, sc_piece_climb(&piece)) {
        uint8_t *start = first_row + row * stride;
        uint8_t *gap = start + (ptrdiff_t)piece.column * cell_size;
        if (from_left)
            memmove(start, start - cell_size, (size_t)(piece.column + 1) * cell_size);
        else
            memmove(gap, gap + cell_size, (size_t)(width - piece.column) * cell_size);
    }
}

void sc_replay_c(uint64_t *kept, const struct sc_order *order, int band, void *scratch)
{
    int rows = sc_band_rows(order->height, band);
    size_t words = (size_t)sc_div_up(order->width, 64);
    for (int row = 0; row < rows; row++)
        sc_replay_row(kept + row * words, order, band * SC_BAND_ROWS + row, scratch);
}

void sc_search_kernels_init_c(struct sc_kernels *kernels)
{
    memcpy(kernels->search, sc_search_kernels_c, sizeof kernels->search);
    init_wide_search(kernels);
    kernels->close_gap = close_gap_c;
    kernels->replay = sc_replay_c;
}
