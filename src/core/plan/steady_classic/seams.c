#include "core/plan/steady_classic/seams.h"

#include <string.h>

#include "core/analyse/structure.h"

/* Fills narrow dips, such as the gap between two legs, and softens the rest. */
static void join_parts(int32_t *costs, int count)
{
    int32_t peaks[SC_MAX_CELLS_ALONG];
    int radius = count / 32;
    for (int i = 0; i < count; i++) {
        peaks[i] = 0;
        for (int j = sc_max(i - radius, 0); j <= sc_min(i + radius, count - 1); j++)
            peaks[i] = sc_max(peaks[i], costs[j]);
    }
    for (int i = 0; i < count; i++) {
        costs[i] = INT32_MAX;
        for (int j = sc_max(i - radius, 0); j <= sc_min(i + radius, count - 1); j++)
            costs[i] = sc_min(costs[i], peaks[j]);
    }
    sc_smooth(costs, count, 1, count * count / 1024);
}

static void add_up(struct sc_seams *seams, const struct sc_energy_map *energy_map)
{
    int32_t peaks[SC_MAX_CELLS_ALONG] = {0};
    for (int y = 0, cell = 0; y < energy_map->grid.rows; y++)
        for (int x = 0; x < seams->count; x++, cell++) {
            int seam = seams->of_cell[seams->rows > 1 ? cell : x];
            seams->cost[seam] += energy_map->cost[cell];
            seams->constraint[seam] =
                (uint8_t)sc_max(seams->constraint[seam], energy_map->constraint[cell]);
            peaks[seam] = sc_max(peaks[seam], energy_map->cost[cell]);
        }
    /* A low subject, such as a car, fills few rows. */
    for (int seam = 0; seam < seams->count; seam++)
        seams->cost[seam] = sc_max(seams->cost[seam] / energy_map->grid.rows + peaks[seam] / 8, 1);
}

static void cut_straight(struct sc_seams *seams, const struct sc_energy_map *energy_map)
{
    seams->rows = 1;
    for (int x = 0; x < seams->count; x++)
        seams->of_cell[x] = (uint8_t)x;
    add_up(seams, energy_map);
    join_parts(seams->cost, seams->count);

    /* A line of writing needs an even squeeze as much as a slanting one. */
    for (int x = 0; x < seams->count - 1; x++)
        if (seams->constraint[x] == SC_CONSTRAINT_TEXT &&
            seams->constraint[x + 1] == SC_CONSTRAINT_TEXT)
            seams->lines[x] = SC_LINE_LONG;
}

/* Fills `columns` with the source column of each seam's pixel in row y, and then with those that
 * stay. */
static void list_columns(const struct sc_order *order, int y, int32_t *columns)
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

static int cut_bent(struct sc_worker *worker, struct sc_seams *seams,
                    struct sc_energy_map *energy_map)
{
    struct sc_grid grid = energy_map->grid;
    uint8_t weights[SC_MAX_CELLS];
    for (int y = 0; y < grid.rows; y++)
        join_parts(energy_map->cost + y * grid.columns, grid.columns);
    for (int i = 0; i < sc_cell_count(grid); i++)
        weights[i] = energy_map->constraint[i] >= SC_CONSTRAINT_TEXT
                         ? 255
                         : (uint8_t)sc_min(sc_square_root((uint64_t)energy_map->cost[i]), 255);

    struct sc_order order = {grid.columns, grid.rows, grid.columns - 1, NULL};
    order.pieces = sc_buffer_reserve(&worker->order, sc_order_size(grid.rows, order.seams));
    if (!order.pieces)
        return sc_no_memory(worker->context);
    struct sc_plane weight_plane = sc_byte_plane(weights, grid.columns, grid.rows);
    sc_picture luma = {.width = grid.columns,
                       .height = grid.rows,
                       .depth = 8,
                       .plane = {energy_map->luma},
                       .stride = {grid.columns}};
    struct sc_pass pass = {.source = &luma,
                           .seams = order.seams,
                           .weights = &weight_plane,
                           .step_penalty = sc_step_penalty(worker->context->params.rigidity),
                           .pieces = order.pieces,
                           .on_cpu = true};
    int status = sc_worker_carve(worker, &pass);
    if (status)
        return status;

    seams->rows = grid.rows;
    for (int y = 0; y < grid.rows; y++) {
        int32_t columns[SC_MAX_CELLS_ALONG];
        list_columns(&order, y, columns);
        for (int seam = 0; seam < grid.columns; seam++)
            seams->of_cell[y * grid.columns + columns[seam]] = (uint8_t)seam;
    }
    add_up(seams, energy_map);
    return SC_OK;
}

int sc_cut_into_seams(struct sc_worker *worker, struct sc_seams *seams,
                      struct sc_energy_map *energy_map)
{
    *seams = (struct sc_seams){.count = energy_map->grid.columns};
    struct sc_grid grid = energy_map->grid;
    bool bends = worker->context->params.rigidity < 100 && grid.columns > 1 && grid.rows > 1;
    sc_analyse_structure(energy_map->constraint, bends ? NULL : seams->lines, energy_map->luma,
                         grid);
    if (bends)
        return cut_bent(worker, seams, energy_map);
    cut_straight(seams, energy_map);
    return SC_OK;
}
