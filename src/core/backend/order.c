#include "core/backend/order.h"

#include <string.h>

void sc_order_row(const struct sc_order *order, int y, int32_t *columns)
{
    for (int x = 0; x < order->width; x++)
        columns[x] = x;
    /* Each seam's pixel moves to the front, ahead of those that are left. */
    for (int seam = 0; seam < order->seams; seam++, columns++) {
        int column = sc_order_column(order, seam, y);
        int32_t taken = columns[column];
        memmove(columns + 1, columns, (size_t)column * sizeof *columns);
        columns[0] = taken;
    }
}
