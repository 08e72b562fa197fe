#include "core/plan/squeeze/squeeze.h"

#include <stdlib.h>

#include "core/analyse/saliency.h"
#include "core/plan/squeeze/widths.h"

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

/* The cells of a row give up `carved` in the proportions of `losses`, and what is left is scaled.
 * A negative loss is growth. */
static void place_knots(const struct sc_warp *warp, int32_t *knots, const int32_t *losses,
                        int carved)
{
    int columns = warp->grid.columns, left = warp->source_width * SC_SUBPIXEL - carved;
    int64_t total = 0, before = 0;
    for (int i = 0; i < columns; i++)
        total += losses[i];
    knots[0] = 0;
    for (int i = 1; i <= columns; i++) {
        before += losses[i - 1];
        int64_t lost = total ? before * carved / total : sc_part_start(i, columns, carved);
        int64_t knot = (sc_warp_source(warp, i) - lost) * warp->width * SC_SUBPIXEL / left;
        knots[i] = sc_clamp((int)knot, knots[i - 1], warp->width * SC_SUBPIXEL);
    }
}

static int plan_axis(struct sc_worker *worker, struct sc_warp *warp, struct sc_cost_map *cost_map,
                     bool cautious)
{
    const sc_params *params = &worker->context->params;
    struct sc_seams seams;
    int status = sc_cut_into_seams(worker, &seams, cost_map);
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
        place_knots(warp, warp->knots + y * (grid.columns + 1), losses + y * grid.columns, carved);
    }
    sc_warp_snap(warp);
    return SC_OK;
}

/* The second axis's seams cross the cells where the first one's warp has put them. */
static void follow_warp(struct sc_cost_map *turned, const struct sc_warp *across)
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

int sc_squeeze(struct sc_worker *worker, struct sc_layout *layout, const struct sc_squeeze *squeeze)
{
    const struct sc_context *context = worker->context;
    struct sc_cost_map *cost_map = squeeze->cost_maps;
    struct sc_warp *warps = layout->warps;
    sc_warp_evenly(&warps[SC_AXIS_WIDTH], context->remains.width, squeeze->size->width);
    sc_warp_evenly(&warps[SC_AXIS_HEIGHT], context->remains.height, squeeze->size->height);
    int status = SC_OK;
    for (int turn = 0; turn < 2 && !status; turn++) {
        enum sc_axis axis = turn ? sc_other_axis(layout->first) : layout->first;
        if (!changes(&warps[axis]))
            continue;
        sc_cost_map_from(&cost_map[axis], squeeze->analyses, squeeze->count, axis,
                         context->params.energy);
        if (warps[axis].width > warps[axis].source_width)
            sc_cost_map_for_growth(&cost_map[axis]);
        if (turn && changes(&warps[layout->first]))
            follow_warp(&cost_map[axis], &warps[layout->first]);
        status = plan_axis(worker, &warps[axis], &cost_map[axis], squeeze->cautious);
    }
    return status;
}

/* In units that the two axes share. The second warp has less of a picture to distort if the
 * first has shrunk it. */
static int64_t plan_distortion(const struct sc_layout *layout, const struct sc_cost_map cost_map[2])
{
    int64_t distortions[2];
    for (int axis = 0; axis < 2; axis++)
        distortions[axis] = sc_warp_distortion(&layout->warps[axis], &cost_map[axis]) /
                            sc_part_start(1, cost_map[axis].grid.columns,
                                          layout->warps[axis].source_width * SC_SUBPIXEL);
    const struct sc_warp *first = &layout->warps[layout->first];
    return distortions[layout->first] + distortions[sc_other_axis(layout->first)] /
                                            first->source_width *
                                            sc_min(first->width, first->source_width);
}

int sc_squeeze_in_cheaper_order(struct sc_worker *worker, struct sc_layout *layout,
                                const struct sc_squeeze *squeeze)
{
    layout->first = SC_AXIS_WIDTH;
    int status = sc_squeeze(worker, layout, squeeze);
    if (status || !changes(&layout->warps[0]) || !changes(&layout->warps[1]) ||
        !worker->context->detectors)
        return status;
    int64_t width_first = plan_distortion(layout, squeeze->cost_maps);
    layout->first = SC_AXIS_HEIGHT;
    if ((status = sc_squeeze(worker, layout, squeeze)) ||
        plan_distortion(layout, squeeze->cost_maps) < width_first)
        return status;
    layout->first = SC_AXIS_WIDTH;
    return sc_squeeze(worker, layout, squeeze);
}

int64_t sc_warp_distortion(const struct sc_warp *warp, const struct sc_cost_map *cost_map)
{
    int columns = cost_map->grid.columns, full = sc_warp_source(warp, 1);
    int constrained = sc_importance_cost(3 * SC_TYPICAL_IMPORTANCE);
    int64_t distortion = 0;
    for (int y = 0; y < cost_map->grid.rows; y++) {
        const int32_t *knots = warp->knots + sc_min(y, warp->grid.rows - 1) * (columns + 1);
        for (int x = 0, cell = y * columns; x < columns; x++, cell++)
            distortion +=
                (int64_t)(cost_map->constraint[cell] >= SC_CONSTRAINT_FAIR ? constrained
                                                                           : cost_map->cost[cell]) *
                abs(full - (knots[x + 1] - knots[x]));
    }
    return distortion;
}
