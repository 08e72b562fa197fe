/* Three colour cues have equal weight, because each finds subjects that the others miss. */
#include "core/analyse/saliency.h"

#include <stdlib.h>
#include <string.h>

/* Chroma spans a far smaller range than luma, and shading does not disturb it. */
#define CHROMA_WEIGHT 3
/* Colours carry two more bits through the blurs. */
#define FINE 4
/* Differences of a couple of levels are noise and banding. */
#define NOISE (2 * FINE)
#define CUE_COUNT 3

/* Scales the cue so that its root mean square, or NOISE if greater, is a typical importance. */
static void add_cue(int16_t *total, const int16_t *cue, int count)
{
    uint64_t squares = 0;
    for (int i = 0; i < count; i++)
        squares += (uint32_t)(cue[i] * cue[i]);
    int factor =
        (SC_TYPICAL_IMPORTANCE << 10) / sc_max(sc_square_root(squares / (unsigned)count), NOISE);
    for (int i = 0; i < count; i++)
        total[i] = (int16_t)(total[i] + sc_min(cue[i] * factor >> 10, 16 * SC_TYPICAL_IMPORTANCE));
}

/* `low` and `high` bound the values on the best known path from the border to each cell. */
static inline void relax(int16_t *restrict low, int16_t *restrict high, const int16_t *value,
                         const int16_t *near_low, const int16_t *near_high, int count)
{
    for (int i = 0; i < count; i++) {
        int16_t lower = (int16_t)sc_min(near_low[i], value[i]);
        int16_t higher = (int16_t)sc_max(near_high[i], value[i]);
        bool better = (int16_t)(higher - lower) < (int16_t)(high[i] - low[i]);
        low[i] = (int16_t)(better ? lower : low[i]);
        high[i] = (int16_t)(better ? higher : high[i]);
    }
}

/* Relaxes the paths downwards and then upwards, a whole row at a time. */
static void sweep(int16_t *low, int16_t *high, const int16_t *value, struct sc_grid grid)
{
    int step = grid.columns;
    for (int at = step; at < sc_cell_count(grid); at += step)
        relax(low + at, high + at, value + at, low + at - step, high + at - step, step);
    for (int at = sc_cell_count(grid) - 2 * step; at >= 0; at -= step)
        relax(low + at, high + at, value + at, low + at + step, high + at + step, step);
}

static void transpose(int16_t *restrict target, const int16_t *restrict source, struct sc_grid grid)
{
    for (int x = 0; x < grid.columns; x++)
        for (int y = 0; y < grid.rows; y++)
            target[x * grid.rows + y] = source[y * grid.columns + x];
}

/* Background can be reached from the border without crossing an edge; a subject cannot. This is the
 * minimum barrier distance: the least range of values on any path to the border. */
static void add_enclosure(int16_t *cue, const int16_t *channel, struct sc_grid grid,
                          int16_t (*work)[SC_MAX_CELLS])
{
    int16_t *value = work[0], *low = work[1], *high = work[2];
    int16_t *turned_value = work[3], *turned_low = work[4], *turned_high = work[5];
    struct sc_grid turned = {grid.rows, grid.columns};
    /* Without the blur, fine texture would be a barrier too. */
    sc_grid_blur(value, channel, grid, 2);
    transpose(turned_value, value, grid);
    for (int y = 0; y < grid.rows; y++) {
        int first = y * grid.columns, last = first + grid.columns - 1;
        bool border = y == 0 || y == grid.rows - 1;
        for (int i = first; i <= last; i++) {
            low[i] = (int16_t)(border ? value[i] : 0);
            high[i] = (int16_t)(border ? value[i] : INT16_MAX);
        }
        low[first] = high[first] = value[first];
        low[last] = high[last] = value[last];
    }
    sweep(low, high, value, grid);
    for (int round = 0; round < 2; round++) {
        transpose(turned_low, low, grid);
        transpose(turned_high, high, grid);
        sweep(turned_low, turned_high, turned_value, turned);
        transpose(low, turned_low, turned);
        transpose(high, turned_high, turned);
        sweep(low, high, value, grid);
    }
    for (int i = 0; i < sc_cell_count(grid); i++)
        cue[i] = (int16_t)(cue[i] + high[i] - low[i]);
}

static int mean(const int16_t *values, int count)
{
    int sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i];
    return sum / count;
}

/* Background comes in level layers, such as sky, hills and grass, so a subject is what lies outside
 * the range of colours at the two ends of its row. */
static void add_row_contrast(int16_t *cue, const int16_t *channel, struct sc_grid grid)
{
    int columns = grid.columns, end = sc_max(columns / 12, 1);
    for (int y = 0; y < grid.rows; y++, cue += columns, channel += columns) {
        int left = mean(channel, end), right = mean(channel + columns - end, end);
        /* The row's mean counts as background too, in case both ends show subjects. */
        int whole = mean(channel, columns), low = sc_min(sc_min(left, right), whole),
            high = sc_max(sc_max(left, right), whole);
        for (int x = 0; x < columns; x++)
            cue[x] = (int16_t)(cue[x] + sc_max(sc_max(low - channel[x], channel[x] - high), 0));
    }
}

/* A subject differs from what surrounds it, at some scale. This needs no border at all. */
static void add_surround_contrast(int16_t *cue, const int16_t *channel, struct sc_grid grid,
                                  int16_t (*work)[SC_MAX_CELLS])
{
    int size = sc_square_root((uint64_t)sc_cell_count(grid));
    int radii[] = {size / 20, size / 6, size / 2};
    sc_grid_blur(work[0], channel, grid, radii[0]);
    for (int scale = 1; scale < 3; scale++) {
        sc_grid_blur(work[scale], channel, grid, radii[scale]);
        for (int i = 0; i < sc_cell_count(grid); i++)
            cue[i] = (int16_t)(cue[i] + abs(work[scale][i] - work[scale - 1][i]));
    }
}

/* A grey picture's chroma has no data, and counts as neutral. */
static void average_cells(int16_t *means, const struct sc_plane *plane, struct sc_grid grid,
                          int weight)
{
    for (int y = 0; y < grid.rows; y++, means += grid.columns) {
        const uint8_t *upper = plane->data ? sc_plane_row(plane, 2 * y) : NULL;
        for (int x = 0; x < grid.columns; x++)
            means[x] = (int16_t)(weight *
                                 (upper ? sc_sum_of_four(upper + 2 * x, plane->stride) / 4 : 128));
    }
}

void sc_find_salient(uint8_t *importance, const struct sc_small_picture *picture,
                     struct sc_grid grid, struct sc_saliency_scratch *scratch)
{
    int count = sc_cell_count(grid);
    int16_t *channel = scratch->channel, *total = scratch->total;
    memset(scratch->cues, 0, sizeof scratch->cues);
    for (int c = 0; c < 3; c++) {
        const struct sc_plane *plane = c ? &picture->chroma[c - 1] : &picture->luma;
        average_cells(channel, plane, grid, c ? CHROMA_WEIGHT * FINE : FINE);
        add_enclosure(scratch->cues[0], channel, grid, scratch->work);
        add_row_contrast(scratch->cues[1], channel, grid);
        add_surround_contrast(scratch->cues[2], channel, grid, scratch->work);
    }
    memset(total, 0, sizeof scratch->total);
    for (int cue = 0; cue < CUE_COUNT; cue++)
        add_cue(total, scratch->cues[cue], count);
    sc_grid_blur(total, total, grid, 1);

    /* The top and bottom of a frame hold sky, ceiling and floor more often than a subject. */
    for (int y = 0; y < grid.rows; y++) {
        int off_centre = (2 * y + 1 - grid.rows) * 256 / grid.rows;
        int factor = (65536 - off_centre * off_centre / 3) / CUE_COUNT;
        for (int i = y * grid.columns; i < (y + 1) * grid.columns; i++)
            importance[i] = (uint8_t)sc_min(total[i] * factor >> 16, 255);
    }
}
