/* For each slope, edges that run that way are followed from column to column by their intercept. */
#include "core/analyse/structure.h"

#include <stdlib.h>
#include <string.h>

#include "core/analyse/saliency.h"

/* Slopes are rows per column, in 64ths. */
#define UNIT 64
#define GENTLEST (UNIT / 5)
#define STEEPEST (3 * UNIT)
/* A Sobel response; about four levels from one cell to the next. */
#define WEAKEST_EDGE 24
#define LONGEST_GAP 2
#define MIN_CELLS 12

struct edge {
    uint8_t x, y;
    int16_t across, down; /* the gradient */
};

struct run {
    int16_t first, last, count;
};

static int find_edges(struct edge *edges, const uint8_t *luma, struct sc_grid grid)
{
    int count = 0, up = -grid.columns, down = grid.columns;
    for (int x = 1; x < grid.columns - 1; x++)
        for (int y = 1; y < grid.rows - 1; y++) {
            const uint8_t *at = luma + y * grid.columns + x;
            int falling = at[down + 1] - at[up - 1], rising = at[up + 1] - at[down - 1];
            int gx = 2 * (at[1] - at[-1]) + falling + rising;
            int gy = 2 * (at[down] - at[up]) + falling - rising;
            if (abs(gx) + abs(gy) >= WEAKEST_EDGE && 8 * abs(gx) > abs(gy) && 5 * abs(gy) > abs(gx))
                edges[count++] = (struct edge){(uint8_t)x, (uint8_t)y, (int16_t)gx, (int16_t)gy};
        }
    return count;
}

static void follow_slope(uint8_t *lines, const struct edge *edges, int count, struct sc_grid grid,
                         int slope)
{
    struct run runs[(STEEPEST / UNIT + 1) * SC_MAX_CELLS_ALONG + 1];
    int offset = sc_max(slope, 0) * grid.columns + UNIT / 2;
    int length_per_column = sc_square_root((uint64_t)(UNIT * UNIT + slope * slope));
    /* Lines are measured against the side of a square of the picture's area. */
    int side = sc_square_root((uint64_t)sc_cell_count(grid)) * UNIT / length_per_column;
    int short_line = sc_max(3 * side / 10, MIN_CELLS), long_line = sc_max(side / 2, MIN_CELLS);
    memset(runs, 0, (size_t)(grid.rows + abs(slope) * grid.columns / UNIT + 1) * sizeof *runs);
    for (const struct edge *edge = edges; edge < edges + count; edge++) {
        /* The gradient must be square to the line, within about ten degrees. */
        int along = edge->across * UNIT + edge->down * slope;
        if (6 * abs(along) > abs(edge->down * UNIT - edge->across * slope))
            continue;
        struct run *run = &runs[(edge->y * UNIT - edge->x * slope + offset) / UNIT];
        if (!run->count || edge->x - run->last > LONGEST_GAP + 1)
            *run = (struct run){.first = edge->x};
        run->last = edge->x;
        if (++run->count < short_line || 5 * run->count < 4 * (run->last - run->first))
            continue;
        for (int x = run->first; x < run->last; x++)
            lines[x] =
                (uint8_t)sc_max(lines[x], run->count < long_line ? SC_LINE_SHORT : SC_LINE_LONG);
    }
}

static void find_lines(uint8_t *lines, const uint8_t *luma, struct sc_grid grid)
{
    struct edge edges[SC_MAX_CELLS];
    int count = find_edges(edges, luma, grid);
    memset(lines, SC_LINE_NONE, SC_MAX_CELLS_ALONG);
    for (int slope = GENTLEST; slope <= STEEPEST; slope += 2 + slope / 16) {
        follow_slope(lines, edges, count, grid, slope);
        follow_slope(lines, edges, count, grid, -slope);
    }
    /* Edges are not seen in the outermost cells. */
    lines[0] = lines[1] = (uint8_t)sc_max(lines[1], lines[2]);
    for (int x = sc_max(grid.columns - 3, 1); x < grid.columns - 1; x++)
        lines[x] = (uint8_t)sc_max(lines[x], lines[x - 1]);
}

void sc_analyse_structure(uint8_t *constraint, uint8_t *lines, const uint8_t *luma,
                          struct sc_grid grid)
{
    sc_mark_lone_things(constraint, luma, grid);
    if (lines)
        find_lines(lines, luma, grid);
}
