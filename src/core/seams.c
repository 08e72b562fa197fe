#include "core/seams.h"

#include "core/lines.h"

/* Something stands alone if its edges are this many times as strong as those within LONE_RADIUS
 * cells, and at least LONE_EDGE levels. */
#define LONE_RATIO 6
#define LONE_RADIUS 8
#define LONE_EDGE 16

/* Fills narrow dips, such as the gap between two legs, and softens the rest. */
static void join_parts(int32_t *costs, int count)
{
    int32_t peaks[SC_MOST_CELLS_ALONG];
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

/* A figure in the distance or a lamp post is too small to weigh much, but it would be missed. */
static void claim_lone_things(struct sc_stakes *stakes)
{
    enum { FINE = 16, MARGIN = 2 };
    int16_t edges[SC_MOST_CELLS] = {0}, around[SC_MOST_CELLS];
    int columns = stakes->grid.columns, count = sc_cell_count(stakes->grid);
    for (int row = 0; row < count; row += columns)
        for (int x = 0; x < columns; x++)
            edges[row + x] = (int16_t)(FINE * sc_difference_across(stakes->luma + row, x, columns));
    sc_grid_blur(around, edges, stakes->grid, LONE_RADIUS);
    sc_grid_blur(edges, edges, stakes->grid, 1);
    for (int row = 0; row < count; row += columns)
        for (int x = 0; x < columns; x++) {
            if (edges[row + x] <= sc_max(FINE * LONE_EDGE, LONE_RATIO * around[row + x]))
                continue;
            for (int i = sc_max(x - MARGIN, 0); i <= sc_min(x + MARGIN, columns - 1); i++)
                stakes->claim[row + i] = (uint8_t)sc_max(stakes->claim[row + i], SC_CLAIM_OUTLINE);
        }
}

static void add_up(struct sc_seams *seams, const struct sc_stakes *stakes)
{
    int32_t peaks[SC_MOST_CELLS_ALONG] = {0};
    for (int y = 0, cell = 0; y < stakes->grid.rows; y++)
        for (int x = 0; x < seams->count; x++, cell++) {
            int seam = seams->of_cell[seams->rows > 1 ? cell : x];
            seams->cost[seam] += stakes->cost[cell];
            seams->claim[seam] = (uint8_t)sc_max(seams->claim[seam], stakes->claim[cell]);
            peaks[seam] = sc_max(peaks[seam], stakes->cost[cell]);
        }
    /* A low subject, such as a car, fills few rows. */
    for (int seam = 0; seam < seams->count; seam++)
        seams->cost[seam] = sc_max(seams->cost[seam] / stakes->grid.rows + peaks[seam] / 8, 1);
}

static void cut_straight(struct sc_seams *seams, const struct sc_stakes *stakes)
{
    seams->rows = 1;
    for (int x = 0; x < seams->count; x++)
        seams->of_cell[x] = (uint8_t)x;
    add_up(seams, stakes);
    join_parts(seams->cost, seams->count);
    sc_find_lines(seams->lines, stakes->luma, stakes->grid);
    /* A line of writing needs an even squeeze as much as a slanting one. */
    for (int x = 0; x < seams->count - 1; x++)
        if (seams->claim[x] == SC_CLAIM_FAIR && seams->claim[x + 1] == SC_CLAIM_FAIR)
            seams->lines[x] = SC_LINE_LONG;
}

static int cut_bent(struct sc_worker *worker, struct sc_seams *seams, struct sc_stakes *stakes)
{
    struct sc_grid grid = stakes->grid;
    uint8_t weights[SC_MOST_CELLS];
    for (int y = 0; y < grid.rows; y++)
        join_parts(stakes->cost + y * grid.columns, grid.columns);
    for (int i = 0; i < sc_cell_count(grid); i++)
        weights[i] = stakes->claim[i] >= SC_CLAIM_FAIR
                         ? 255
                         : (uint8_t)sc_min(sc_square_root((uint64_t)stakes->cost[i]), 255);

    struct sc_order order = {grid.columns, grid.rows, grid.columns - 1, NULL};
    order.pieces = sc_buffer_reserve(&worker->grid_order, sc_order_size(grid.rows, order.seams));
    if (!order.pieces)
        return sc_no_memory(worker->context);
    struct sc_plane weight_plane = sc_byte_plane(weights, grid.columns, grid.rows);
    sc_picture luma = {.width = grid.columns,
                       .height = grid.rows,
                       .depth = 8,
                       .plane = {stakes->luma},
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
        int32_t columns[SC_MOST_CELLS_ALONG];
        sc_order_row(&order, y, columns);
        for (int seam = 0; seam < grid.columns; seam++)
            seams->of_cell[y * grid.columns + columns[seam]] = (uint8_t)seam;
    }
    add_up(seams, stakes);
    return SC_OK;
}

int sc_cut_into_seams(struct sc_worker *worker, struct sc_seams *seams, struct sc_stakes *stakes)
{
    *seams = (struct sc_seams){.count = stakes->grid.columns};
    claim_lone_things(stakes);
    if (worker->context->params.rigidity < 100 && stakes->grid.columns > 1 && stakes->grid.rows > 1)
        return cut_bent(worker, seams, stakes);
    cut_straight(seams, stakes);
    return SC_OK;
}
