/* The coarse grid of cells on which a picture is judged and its carving planned. Arrays over it go
 * row by row with no padding. */
#ifndef SC_CORE_ANALYSE_GRID_H
#define SC_CORE_ANALYSE_GRID_H

#include "core/picture.h"

#define SC_MAX_CELLS 8192
#define SC_MAX_CELLS_ALONG 256

/* The side of a cell in the miniature, the luma in which faces, lines and seams are sought. */
#define SC_CELL_PIXELS 4
#define SC_MAX_MINIATURE (SC_MAX_CELLS * SC_CELL_PIXELS * SC_CELL_PIXELS)

struct sc_grid {
    int columns, rows;
};

static inline int sc_cell_count(struct sc_grid grid)
{
    return grid.columns * grid.rows;
}

/* The cell of a point that is given in shares of the picture, from 0 to 1. */
static inline int sc_cell_at(struct sc_grid grid, float x, float y)
{
    return sc_min((int)(y * (float)grid.rows), grid.rows - 1) * grid.columns +
           sc_min((int)(x * (float)grid.columns), grid.columns - 1);
}

static inline int sc_sum_of_four(const uint8_t *corner, ptrdiff_t stride)
{
    return corner[0] + corner[1] + corner[stride] + corner[stride + 1];
}

/* Nearly square cells, as many as are allowed, of at least SC_CELL_PIXELS a side. */
struct sc_grid sc_grid_for(int width, int height);

/* Each cell becomes the mean of those within `radius` of it, as far as the grid goes. Values are
 * 0 to 32767, and `target` may be `source`. */
void sc_grid_blur(int16_t *target, const int16_t *source, struct sc_grid grid, int radius);

/* Binomial smoothing that keeps the sum, of `count` values that are `step` apart. */
void sc_smooth(int32_t *values, int count, int step, int passes);

#endif
