#include "core/stakes.h"

#include <stdlib.h>

/* Keeps seams of nothing but noise equal, so that they share the squeeze. */
#define BASE_COST 8
#define GROWTH_EDGE_COST 32

static int energy_at(const struct sc_stakes *stakes, int x, int y, enum sc_energy energy)
{
    int columns = stakes->grid.columns, last_row = stakes->grid.rows - 1;
    const uint8_t *row = stakes->luma + y * columns;
    int across = sc_difference_across(row, x, columns);
    if (energy == SC_ENERGY_FORWARD)
        return across;
    return (across + abs(row[x + (y < last_row ? columns : 0)] - row[x - (y ? columns : 0)])) / 2;
}

void sc_stakes_from(struct sc_stakes *stakes, const struct sc_sketch *const *sketches, int count,
                    enum sc_axis axis, enum sc_energy energy)
{
    struct sc_grid upright = sketches[0]->grid;
    int cells = sc_cell_count(upright), asked = 0;
    int32_t costs[SC_MOST_CELLS] = {0};
    uint16_t lumas[SC_MOST_CELLS] = {0};
    uint8_t votes[SC_MOST_CELLS] = {0}, strongest[SC_MOST_CELLS] = {0};
    for (int frame = 0; frame < count; frame++) {
        const struct sc_sketch *sketch = sketches[frame];
        for (int i = 0; i < cells; i++) {
            costs[i] += sc_importance_cost(sketch->importance[i]);
            lumas[i] = (uint16_t)(lumas[i] + sketch->luma[i]);
        }
        if (!sketch->has_claims && !sketch->has_regions)
            continue;
        asked += sketch->has_claims;
        for (int i = 0; i < cells; i++) {
            votes[i] += sketch->claim[i] != SC_CLAIM_NONE;
            strongest[i] = (uint8_t)sc_max(strongest[i], sketch->claim[i]);
        }
    }

    bool turn = axis == SC_AXIS_HEIGHT;
    struct sc_grid grid = stakes->grid =
        turn ? (struct sc_grid){upright.rows, upright.columns} : upright;
    for (int y = 0, to = 0; y < grid.rows; y++)
        for (int x = 0; x < grid.columns; x++, to++) {
            int from = turn ? x * grid.rows + y : to;
            stakes->luma[to] = (uint8_t)(lumas[from] / count);
            stakes->cost[to] = BASE_COST + costs[from] / count;
            /* Faces are often missed but seldom imagined. The rest must be seen again and again. */
            bool believed = strongest[from] >= SC_CLAIM_EQUAL || 3 * votes[from] >= asked;
            stakes->claim[to] = believed ? strongest[from] : SC_CLAIM_NONE;
        }
    /* Edges count for little beside importance: they choose between stretches of ground. */
    for (int y = 0; y < grid.rows; y++)
        for (int x = 0; x < grid.columns; x++)
            stakes->cost[y * grid.columns + x] += energy_at(stakes, x, y, energy);
}

void sc_stakes_for_growth(struct sc_stakes *stakes)
{
    for (int y = 0, cell = 0; y < stakes->grid.rows; y++)
        for (int x = 0; x < stakes->grid.columns; x++, cell++)
            stakes->cost[cell] += GROWTH_EDGE_COST * energy_at(stakes, x, y, SC_ENERGY_FORWARD);
}
