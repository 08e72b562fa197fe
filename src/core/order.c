#include "core/order.h"

#include <string.h>

void sc_order_row(const struct sc_order *order, int y, int32_t *columns)
{
    int band = y / SC_BAND_ROWS, climb = sc_band_rows(order->height, band) - 1 - y % SC_BAND_ROWS;
    for (int x = 0; x < order->width; x++)
        columns[x] = x;
    /* Each seam's pixel moves to the front, ahead of those that are left. */
    for (int seam = 0; seam < order->seams; seam++, columns++) {
        struct sc_piece piece = sc_order_seam(order, seam)[band];
        for (int i = 0; i < climb; i++)
            sc_piece_climb(&piece);
        int32_t taken = columns[piece.column];
        memmove(columns + 1, columns, (size_t)piece.column * sizeof *columns);
        columns[0] = taken;
    }
}
