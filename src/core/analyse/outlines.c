#include "core/analyse/outlines.h"

#include <stdlib.h>

#include "core/analyse/saliency.h"

/* An outline is this many times as crisp as most of its picture, and at least as crisp as this. */
#define CRISPER 6
#define FAINTEST 12

/* The lesser of the sharpest bends across and down, so that a horizon or a wall's edge, which no
 * straight seam can distort, does not count. */
static void measure_row(uint8_t *crispness, const struct sc_plane *miniature, int cell_row)
{
    int16_t across[SC_MAX_CELLS_ALONG * SC_CELL_PIXELS] = {0};
    int16_t down[SC_MAX_CELLS_ALONG * SC_CELL_PIXELS] = {0};
    int bottom = sc_min((cell_row + 1) * SC_CELL_PIXELS, miniature->height - 2);
    for (int y = sc_max(cell_row * SC_CELL_PIXELS, 2); y < bottom; y++) {
        const uint8_t *row = sc_plane_row(miniature, y), *above = row - miniature->stride;
        const uint8_t *below = row + miniature->stride;
        for (int x = 2; x < miniature->width - 2; x++) {
            across[x] = (int16_t)sc_max(across[x], abs(row[x - 1] + row[x + 1] - 2 * row[x]));
            down[x] = (int16_t)sc_max(down[x], abs(above[x] + below[x] - 2 * row[x]));
        }
    }
    for (int x = 0; x < miniature->width; x += SC_CELL_PIXELS) {
        int most_across = 0, most_down = 0;
        for (int i = x; i < x + SC_CELL_PIXELS; i++) {
            most_across = sc_max(most_across, across[i]);
            most_down = sc_max(most_down, down[i]);
        }
        crispness[x / SC_CELL_PIXELS] = (uint8_t)sc_min(sc_min(most_across, most_down), 255);
    }
}

static void mark_cell(struct sc_analysis *analysis, int cell)
{
    analysis->constraint[cell] = (uint8_t)sc_max(analysis->constraint[cell], SC_CONSTRAINT_OUTLINE);
}

/* A mast or a tree against the sky counts however dull it is, if it fills half of its column. */
static void mark_structures(struct sc_analysis *analysis, const uint8_t *crispness, int least)
{
    struct sc_grid grid = analysis->grid;
    for (int x = 0; x < grid.columns; x++) {
        int crisp = 0;
        for (int i = x; i < sc_cell_count(grid); i += grid.columns)
            crisp += crispness[i] >= least;
        /* One cell is enough for width, and leaves height alone. */
        if (2 * crisp > grid.rows)
            mark_cell(analysis, grid.rows / 2 * grid.columns + x);
    }
}

void sc_mark_outlines(struct sc_analysis *analysis, const struct sc_plane *miniature)
{
    uint8_t crispness[SC_MAX_CELLS] = {0};
    int count = sc_cell_count(analysis->grid), histogram[256] = {0}, usual = 0;
    for (int y = 0; y < analysis->grid.rows; y++)
        measure_row(crispness + y * analysis->grid.columns, miniature, y);
    for (int i = 0; i < count; i++)
        histogram[crispness[i]]++;
    for (int seen = histogram[0]; 5 * seen < 3 * count;)
        seen += histogram[++usual];
    int least = sc_max(CRISPER * usual, FAINTEST);
    for (int i = 0; i < count; i++)
        if (crispness[i] >= least && analysis->importance[i] >= 3 * SC_TYPICAL_IMPORTANCE / 4)
            mark_cell(analysis, i);
    mark_structures(analysis, crispness, sc_max(CRISPER * usual * 2 / 3, FAINTEST / 2));
}
