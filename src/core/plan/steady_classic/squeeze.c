#include "core/plan/steady_classic/squeeze.h"

#include <stdlib.h>

#include "core/analyse/saliency.h"
#include "core/plan/steady_classic/widths.h"

/* What would be squeezed most in making room is stretched most in filling it. A stretched
 * background shows less than a stretched subject, so growth is spread as a milder squeeze would be.
 */
static int squeeze_like(int length, int carved)
{
    int64_t lost = (int64_t)carved * SC_FULL_WIDTH;
    return SC_FULL_WIDTH -
           (carved >= 0 ? (int)(lost / length)
                        : sc_min((int)(-2 * lost / 3 / (length - carved)), SC_FULL_WIDTH / 4));
}

static int plan_axis(struct sc_worker *worker, struct sc_warp *warp,
                     struct sc_energy_map *energy_map, bool cautious)
{
    const sc_params *params = &worker->context->params;
    struct sc_seams seams;
    int status = sc_cut_into_seams(worker, &seams, energy_map);
    if (status)
        return status;

    int length = warp->source_width * SC_SUBPIXEL;
    int carved = (int)((int64_t)(length - warp->width * SC_SUBPIXEL) * params->amount / 100);
    int32_t widths[SC_MAX_CELLS_ALONG], losses[SC_MAX_CELLS];
    int wanted = squeeze_like(length, carved);
    if (!sc_choose_widths(widths, &seams, wanted, cautious)) {
        int64_t lost = 0;
        for (int i = 0; i < seams.count; i++)
            lost += SC_FULL_WIDTH - widths[i];
        carved = carved >= 0
                     ? sc_min(carved, (int)(lost * length / ((int64_t)SC_FULL_WIDTH * seams.count)))
                     : (int)(lost * carved / ((int64_t)(SC_FULL_WIDTH - wanted) * seams.count));
    }

    struct sc_grid grid = warp->grid = (struct sc_grid){seams.count, seams.rows};
    for (int i = 0; i < sc_cell_count(grid); i++)
        losses[i] = SC_FULL_WIDTH - widths[seams.of_cell[i]];
    /* A sudden change of width would show as a kink, and from row to row as a ripple. */
    for (int x = 0; x < grid.columns; x++)
        sc_smooth(losses + x, grid.rows, grid.columns, grid.rows / 2);
    for (int y = 0; y < grid.rows; y++) {
        sc_smooth(losses + y * grid.columns, grid.columns, 1, grid.columns / 48);
        sc_warp_share_out(warp, warp->knots + y * (grid.columns + 1), losses + y * grid.columns,
                          carved);
    }
    sc_warp_snap(warp);
    return SC_OK;
}

/* The second axis's seams cross the cells where the first one's warp has put them. */
static void follow_warp(struct sc_energy_map *turned, const struct sc_warp *across)
{
    struct sc_grid grid = turned->grid;
    for (int x = 0; x < grid.columns; x++) {
        const int32_t *knots = across->knots + sc_min(x, across->grid.rows - 1) * (grid.rows + 1);
        int32_t cost[SC_MAX_CELLS_ALONG];
        uint8_t luma[SC_MAX_CELLS_ALONG], constraint[SC_MAX_CELLS_ALONG];
        for (int y = 0, from = 0; y < grid.rows; y++) {
            while (knots[from + 1] <= sc_part_start(2 * y + 1, 2 * grid.rows, knots[grid.rows]))
                from++;
            cost[y] = turned->cost[from * grid.columns + x];
            luma[y] = turned->luma[from * grid.columns + x];
            constraint[y] = turned->constraint[from * grid.columns + x];
        }
        for (int y = 0; y < grid.rows; y++) {
            turned->cost[y * grid.columns + x] = cost[y];
            turned->luma[y * grid.columns + x] = luma[y];
            turned->constraint[y * grid.columns + x] = constraint[y];
        }
    }
}

static bool changes(const struct sc_warp *warp)
{
    return warp->width != warp->source_width;
}

int sc_squeeze(struct sc_worker *worker, struct sc_warp warps[2], const struct sc_squeeze *squeeze)
{
    const struct sc_context *context = worker->context;
    struct sc_energy_map *energy_map = squeeze->energy_maps;

    sc_warp_evenly(&warps[SC_AXIS_WIDTH], context->remains.width, squeeze->size->width);
    sc_warp_evenly(&warps[SC_AXIS_HEIGHT], context->remains.height, squeeze->size->height);
    int status = SC_OK;
    for (enum sc_axis axis = SC_AXIS_WIDTH; axis <= SC_AXIS_HEIGHT && !status; axis++) {
        if (!changes(&warps[axis]))
            continue;
        sc_energy_map_from(&energy_map[axis], squeeze->analyses, squeeze->count, axis,
                           context->params.energy);
        if (warps[axis].width > warps[axis].source_width)
            sc_energy_map_for_growth(&energy_map[axis]);
        if (axis == SC_AXIS_HEIGHT && changes(&warps[SC_AXIS_WIDTH]))
            follow_warp(&energy_map[axis], &warps[SC_AXIS_WIDTH]);
        status = plan_axis(worker, &warps[axis], &energy_map[axis], squeeze->cautious);
    }
    return status;
}

int64_t sc_warp_distortion(const struct sc_warp *warp, const struct sc_energy_map *energy_map)
{
    int columns = energy_map->grid.columns, full = sc_warp_source(warp, 1);
    int constrained = sc_importance_cost(3 * SC_TYPICAL_IMPORTANCE);
    int64_t distortion = 0;
    for (int y = 0; y < energy_map->grid.rows; y++) {
        const int32_t *knots = warp->knots + sc_min(y, warp->grid.rows - 1) * (columns + 1);
        for (int x = 0, cell = y * columns; x < columns; x++, cell++)
            distortion += (int64_t)(energy_map->constraint[cell] >= SC_CONSTRAINT_TEXT
                                        ? constrained
                                        : energy_map->cost[cell]) *
                          abs(full - (knots[x + 1] - knots[x]));
    }
    return distortion;
}
