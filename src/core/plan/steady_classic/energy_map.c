#include "core/plan/steady_classic/energy_map.h"

#include <stdlib.h>

/* Keeps seams of nothing but noise equal, so that they share the squeeze. */
#define BASE_COST 8
#define GROWTH_EDGE_COST 32

static int energy_at(const struct sc_energy_map *energy_map, int x, int y, enum sc_energy energy)
{
    int columns = energy_map->grid.columns, last_row = energy_map->grid.rows - 1;
    const uint8_t *row = energy_map->luma + y * columns;
    int across = sc_difference_across(row, x, columns);
    if (energy == SC_ENERGY_FORWARD)
        return across;
    return (across + abs(row[x + (y < last_row ? columns : 0)] - row[x - (y ? columns : 0)])) / 2;
}

void sc_energy_map_from(struct sc_energy_map *energy_map, const struct sc_analysis *const *analyses,
                        int count, enum sc_axis axis, enum sc_energy energy)
{
    struct sc_grid upright = analyses[0]->grid;
    int cells = sc_cell_count(upright), asked = 0;
    int32_t costs[SC_MAX_CELLS] = {0};
    uint16_t lumas[SC_MAX_CELLS] = {0};
    uint8_t votes[SC_MAX_CELLS] = {0}, strongest[SC_MAX_CELLS] = {0};
    for (int frame = 0; frame < count; frame++) {
        const struct sc_analysis *analysis = analyses[frame];
        for (int i = 0; i < cells; i++) {
            costs[i] += sc_importance_cost(analysis->importance[i]);
            lumas[i] = (uint16_t)(lumas[i] + analysis->luma[i]);
        }
        if (!analysis->has_constraints && !analysis->has_regions)
            continue;
        asked += analysis->has_constraints;
        for (int i = 0; i < cells; i++) {
            votes[i] += analysis->constraint[i] != SC_CONSTRAINT_NONE;
            strongest[i] = (uint8_t)sc_max(strongest[i], analysis->constraint[i]);
        }
    }

    bool turn = axis == SC_AXIS_HEIGHT;
    struct sc_grid grid = energy_map->grid =
        turn ? (struct sc_grid){upright.rows, upright.columns} : upright;
    for (int y = 0, to = 0; y < grid.rows; y++)
        for (int x = 0; x < grid.columns; x++, to++) {
            int from = turn ? x * grid.rows + y : to;
            energy_map->luma[to] = (uint8_t)(lumas[from] / count);
            energy_map->cost[to] = BASE_COST + costs[from] / count;
            /* Faces are often missed but seldom imagined. The rest must be seen again and again. */
            bool believed = strongest[from] >= SC_CONSTRAINT_FACE || 3 * votes[from] >= asked;
            energy_map->constraint[to] = believed ? strongest[from] : SC_CONSTRAINT_NONE;
        }
    /* Edges count for little beside importance: they choose between stretches of background. */
    for (int y = 0; y < grid.rows; y++)
        for (int x = 0; x < grid.columns; x++)
            energy_map->cost[y * grid.columns + x] += energy_at(energy_map, x, y, energy);
}

void sc_energy_map_for_growth(struct sc_energy_map *energy_map)
{
    for (int y = 0, cell = 0; y < energy_map->grid.rows; y++)
        for (int x = 0; x < energy_map->grid.columns; x++, cell++)
            energy_map->cost[cell] +=
                GROWTH_EDGE_COST * energy_at(energy_map, x, y, SC_ENERGY_FORWARD);
}
