#include "core/analyse/grid.h"

/* A panorama still gets enough rows to tell a subject from its background. */
#define MIN_CELLS_ALONG 16

static int cells_along(int length, int other)
{
    int square = sc_square_root((uint64_t)SC_MAX_CELLS * (uint64_t)length / (uint64_t)other);
    return sc_min(sc_clamp(square, MIN_CELLS_ALONG, SC_MAX_CELLS_ALONG),
                  sc_div_up(length, SC_CELL_PIXELS));
}

struct sc_grid sc_grid_for(int width, int height)
{
    return (struct sc_grid){cells_along(width, height), cells_along(height, width)};
}

/* A factor that divides a sum of `count` values by `count`, after a shift by 16. */
static uint32_t reciprocal(int count)
{
    SC_ASSUME(count > 0);
    return (65536u + (unsigned)count / 2) / (unsigned)count;
}

static int count_within(int index, int radius, int length)
{
    return sc_min(index + radius + 1, length) - sc_max(index - radius, 0);
}

void sc_grid_blur(int16_t *target, const int16_t *source, struct sc_grid grid, int radius)
{
    int columns = grid.columns;
    uint16_t across[SC_MAX_CELLS] = {0};
    uint32_t factors[SC_MAX_CELLS_ALONG], sums[SC_MAX_CELLS_ALONG] = {0};
    for (int x = 0; x < columns; x++)
        factors[x] = reciprocal(count_within(x, radius, columns));
    for (int y = 0; y < grid.rows; y++) {
        /* Running totals, flat beyond both ends so that the differences need no clamp. */
        uint32_t padded[3 * SC_MAX_CELLS_ALONG + 1], total = 0;
        int reach = sc_min(radius, columns), i = 0;
        while (i <= reach)
            padded[i++] = 0;
        for (int x = 0; x < columns; x++)
            padded[i++] = total += (uint32_t)source[y * columns + x];
        while (i <= columns + 2 * reach)
            padded[i++] = total;
        for (int x = 0; x < columns; x++)
            across[y * columns + x] =
                (uint16_t)(((padded[x + 2 * reach + 1] - padded[x]) * factors[x] + 32768) >> 16);
    }
    for (int y = -sc_min(radius, grid.rows), added = 0, dropped = 0; y < grid.rows; y++) {
        for (; added < sc_min(y + radius + 1, grid.rows); added++)
            for (int x = 0; x < columns; x++)
                sums[x] += across[added * columns + x];
        for (; dropped < y - radius; dropped++)
            for (int x = 0; x < columns; x++)
                sums[x] -= across[dropped * columns + x];
        if (y < 0)
            continue;
        uint32_t factor = reciprocal(added - dropped);
        for (int x = 0; x < columns; x++)
            target[y * columns + x] = (int16_t)((sums[x] * factor + 32768) >> 16);
    }
}

void sc_smooth(int32_t *values, int count, int step, int passes)
{
    while (passes--)
        for (int i = 0, before = values[0]; i < count; i++) {
            int here = values[i * step], after = values[sc_min(i + 1, count - 1) * step];
            values[i * step] = (before + 2 * here + after + 2) / 4;
            before = here;
        }
}
