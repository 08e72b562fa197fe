#include "reference.h"

#include <stdlib.h>
#include <string.h>

#include "cpu/kernels.h"

static int pixel(const struct sc_plane *luma, int x, int y)
{
    return sc_plane_row(luma, sc_clamp(y, 0, luma->height - 1))[sc_clamp(x, 0, luma->width - 1)];
}

/* The cost of taking (x, y) when the seam's pixel in the row above is at x + step. */
static int step_cost(const struct sc_plane *luma, enum sc_energy energy, int x, int y, int step)
{
    int across = abs(pixel(luma, x + 1, y) - pixel(luma, x - 1, y));
    if (energy == SC_ENERGY_GRADIENT)
        return (across + abs(pixel(luma, x, y + 1) - pixel(luma, x, y - 1)) + 1) >> 1;
    return across + (step ? abs(pixel(luma, x, y - 1) - pixel(luma, x + step, y)) : 0);
}

/* Not part of the classic algorithm: what importance, rigidity and regions add to it. */
static int extra_cost(const struct sc_plane *weights, struct sc_seam_rules rules, int x, int y,
                      int step)
{
    if (!rules.weighted)
        return 0;
    int weight = sc_plane_row(weights, y)[x];
    if (rules.masked && weight == SC_WEIGHT_WALL)
        return SC_IMPASSABLE;
    if (rules.masked)
        weight = weight == SC_WEIGHT_MARKED ? 0 : weight + sc_unmarked_cost(weights->height);
    return weight + (step ? rules.step_penalty : 0);
}

static void fill_table(const struct sc_plane *luma, const struct sc_plane *weights,
                       struct sc_seam_rules rules, int *costs, int8_t *steps)
{
    static const int8_t by_preference[] = {0, -1, 1};
    int width = luma->width;
    for (int x = 0; x < width; x++)
        costs[x] = step_cost(luma, rules.energy, x, 0, 0) + extra_cost(weights, rules, x, 0, 0);
    for (int y = 1; y < luma->height; y++)
        for (int x = 0; x < width; x++) {
            size_t cell = (size_t)y * width + x;
            costs[cell] = INT32_MAX;
            for (int i = 0; i < 3; i++) {
                int8_t step = by_preference[i];
                if (x + step < 0 || x + step >= width)
                    continue;
                int cost = costs[cell - width + step] + step_cost(luma, rules.energy, x, y, step) +
                           extra_cost(weights, rules, x, y, step);
                if (cost < costs[cell]) {
                    costs[cell] = cost;
                    steps[cell] = step;
                }
            }
            costs[cell] = sc_min(costs[cell], SC_IMPASSABLE);
        }
}

/* Returns false if every seam meets a wall. */
static bool find_cheapest(const struct sc_plane *luma, const int *costs, const int8_t *steps,
                          int *seam)
{
    int width = luma->width, x = 0;
    const int *last_row = costs + (size_t)(luma->height - 1) * width;
    for (int i = 1; i < width; i++)
        if (last_row[i] < last_row[x])
            x = i;
    for (int y = luma->height - 1; y >= 0; y--) {
        seam[y] = x;
        if (y)
            x += steps[(size_t)y * width + x];
    }
    return last_row[seam[luma->height - 1]] < SC_IMPASSABLE;
}

static void remove_seam(struct sc_plane *plane, const int *seam)
{
    plane->width--;
    for (int y = 0; y < plane->height; y++) {
        uint8_t *gap = sc_plane_row(plane, y) + seam[y];
        memmove(gap, gap + 1, (size_t)(plane->width - seam[y]));
    }
}

int sc_reference_carve(struct sc_plane luma, struct sc_plane weights, struct sc_seam_rules rules,
                       int seams, int *columns)
{
    size_t cells = (size_t)luma.width * luma.height;
    int *costs = calloc(cells, sizeof *costs);
    int8_t *steps = calloc(cells, sizeof *steps);
    int status = costs && steps ? SC_OK : SC_ENOMEM;
    for (int seam = 0; seam < seams && !status; seam++, columns += luma.height) {
        fill_table(&luma, &weights, rules, costs, steps);
        if (!find_cheapest(&luma, costs, steps, columns)) {
            columns[0] = -1;
            break;
        }
        for (int i = 0; rules.weighted && i < 2 * luma.height; i++) {
            int x = columns[i / 2] + (i % 2 ? 1 : -1);
            if (x >= 0 && x < luma.width)
                sc_crowd(sc_plane_row(&weights, i / 2) + x, rules.crowding);
        }
        remove_seam(&luma, columns);
        if (rules.weighted)
            remove_seam(&weights, columns);
    }
    free(costs);
    free(steps);
    return status;
}
