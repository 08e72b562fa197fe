/* The grid is cut into seams completely, so that each row has one cell of every seam. Each seam
 * then gets a width that grows with the cube of its cost, up to its full width, and the scale of
 * that rule is set so that the widths add up. Equal costs thus give a plain scale. */
#include "core/squeeze.h"

#include <string.h>

/* Widths and ratios are fractions of this. */
#define ONE 4096
/* The hardest squeeze, relative to a plain scale. */
#define NARROWEST (ONE / 5)
#define NARROWEST_WHEN_CAUTIOUS (7 * ONE / 10)
/* Seams that cost this share of the dearest are all subject, and are never told apart. */
#define SUBJECT_SHARE (3 * ONE / 5)

struct seams {
    int count;
    int32_t cost[SC_MOST_CELLS_ALONG];
    uint8_t claim[SC_MOST_CELLS_ALONG];
    int rows;                       /* 1 if they are straight */
    uint8_t of_cell[SC_MOST_CELLS]; /* the seam that each cell of those rows is in */
};

/* Binomial smoothing that keeps the sum. */
static void smooth(int32_t *values, int count, int step, int passes)
{
    while (passes--)
        for (int i = 0, before = values[0]; i < count; i++) {
            int here = values[i * step], after = values[sc_min(i + 1, count - 1) * step];
            values[i * step] = (before + 2 * here + after + 2) / 4;
            before = here;
        }
}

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
    smooth(costs, count, 1, count * count / 1024);
}

static void add_to_seam(struct seams *seams, int seam, const struct sc_stakes *stakes, int cell)
{
    seams->cost[seam] += stakes->cost[cell];
    seams->claim[seam] = (uint8_t)sc_max(seams->claim[seam], stakes->claim[cell]);
}

static void find_straight_seams(struct seams *seams, const struct sc_stakes *stakes)
{
    seams->rows = 1;
    for (int x = 0; x < seams->count; x++)
        seams->of_cell[x] = (uint8_t)x;
    for (int y = 0; y < stakes->grid.rows; y++)
        for (int x = 0; x < seams->count; x++)
            add_to_seam(seams, x, stakes, y * seams->count + x);
    join_parts(seams->cost, seams->count);
}

static int find_bent_seams(struct sc_worker *worker, struct seams *seams, struct sc_stakes *stakes)
{
    struct sc_grid grid = stakes->grid;
    uint8_t weights[SC_MOST_CELLS];
    for (int y = 0; y < grid.rows; y++)
        join_parts(stakes->cost + y * grid.columns, grid.columns);
    for (int i = 0; i < sc_cell_count(grid); i++)
        weights[i] =
            (uint8_t)(stakes->claim[i] ? 255 : sc_square_root(2u * stakes->cost[i]) * 2 / 3);

    struct sc_order order = {grid.columns, grid.rows, grid.columns - 1, NULL};
    order.pieces = sc_buffer_reserve(&worker->orders[0], sc_order_size(grid.rows, order.seams));
    if (!order.pieces)
        return sc_no_memory(worker->context);
    struct sc_plane weight_plane = sc_byte_plane(weights, grid.columns, grid.rows);
    sc_picture luma = {.width = grid.columns,
                       .height = grid.rows,
                       .depth = 8,
                       .plane = {stakes->luma},
                       .stride = {grid.columns}};
    struct sc_pass pass = {
        .source = &luma, .seams = order.seams, .weights = &weight_plane, .pieces = order.pieces};
    int status = sc_worker_carve(worker, &pass);
    seams->rows = grid.rows;
    for (int y = 0; y < grid.rows && !status; y++) {
        int32_t columns[SC_MOST_CELLS_ALONG];
        sc_order_row(&order, y, columns);
        for (int seam = 0; seam < grid.columns; seam++) {
            int cell = y * grid.columns + columns[seam];
            seams->of_cell[cell] = (uint8_t)seam;
            add_to_seam(seams, seam, stakes, cell);
        }
    }
    return status;
}

/* Levels the seams that count as subject, and returns the highest cost. */
static int level_subjects(struct seams *seams)
{
    int dearest = 1;
    for (int i = 0; i < seams->count; i++)
        dearest = sc_max(dearest, seams->cost[i]);
    int subject = sc_max((int)((int64_t)dearest * SUBJECT_SHARE / ONE), 1), highest = subject;
    for (int i = 0; i < seams->count; i++) {
        seams->cost[i] = seams->claim[i] ? subject : sc_min(seams->cost[i], subject);
        if (seams->claim[i] == SC_CLAIM_FIRST)
            seams->cost[i] = highest = 2 * subject;
    }
    return highest;
}

/* Seams that cost `full` or more keep their width. Returns the sum of the widths. */
static int share_out(int32_t *widths, const struct seams *seams, int full, int narrowest)
{
    int sum = 0;
    for (int i = 0; i < seams->count; i++) {
        int ratio = (int)((int64_t)sc_min(seams->cost[i], full) * ONE / full);
        sum += widths[i] = sc_max(ratio * ratio / ONE * ratio / ONE, narrowest);
    }
    return sum;
}

/* Returns whether the widths come down to `ratio`, or stop short to spare the subject. */
static bool choose_widths(int32_t *widths, struct seams *seams, int ratio, bool cautious)
{
    /* A slight change is spread over at least a fifth of the picture. */
    int narrowest = sc_max(ratio * (cautious ? NARROWEST_WHEN_CAUTIOUS : NARROWEST) / ONE,
                           ONE - 5 * (ONE - ratio));
    int low = 0, high = level_subjects(seams), wanted = ratio * seams->count;
    if (share_out(widths, seams, high, narrowest) > wanted)
        return false;
    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        if (share_out(widths, seams, middle, narrowest) > wanted)
            low = middle;
        else
            high = middle;
    }
    share_out(widths, seams, high, narrowest);
    return true;
}

/* The cells of a row give up `carved` in the proportions of `losses`, and what is left is scaled.
 */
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

static int plan_axis(struct sc_worker *worker, struct sc_warp *warp, struct sc_stakes *stakes,
                     bool cautious)
{
    const sc_params *params = &worker->context->params;
    struct seams seams = {.count = stakes->grid.columns};
    if (params->rigidity == 100 || seams.count == 1) {
        find_straight_seams(&seams, stakes);
    } else {
        int status = find_bent_seams(worker, &seams, stakes);
        if (status)
            return status;
    }

    int length = warp->source_width * SC_SUBPIXEL;
    int carved = (int)((int64_t)(length - warp->width * SC_SUBPIXEL) * params->amount / 100);
    int32_t widths[SC_MOST_CELLS_ALONG], losses[SC_MOST_CELLS];
    if (!choose_widths(widths, &seams, ONE - (int)((int64_t)carved * ONE / length), cautious)) {
        int64_t lost = 0;
        for (int i = 0; i < seams.count; i++)
            lost += ONE - widths[i];
        carved = sc_min(carved, (int)(lost * length / ((int64_t)ONE * seams.count)));
    }

    struct sc_grid grid = warp->grid = (struct sc_grid){seams.count, seams.rows};
    for (int i = 0; i < sc_cell_count(grid); i++)
        losses[i] = ONE - widths[seams.of_cell[i]];
    /* A sudden change of width would show as a kink, and from row to row as a ripple. */
    for (int x = 0; x < grid.columns; x++)
        smooth(losses + x, grid.rows, grid.columns, grid.rows / 2);
    for (int y = 0; y < grid.rows; y++) {
        smooth(losses + y * grid.columns, grid.columns, 1, grid.columns / 48);
        place_knots(warp, warp->knots + y * (grid.columns + 1), losses + y * grid.columns, carved);
    }
    sc_warp_snap(warp);
    return SC_OK;
}

/* Height is carved second, so its seams cross the cells where the width's warp has put them. */
static void follow_warp(struct sc_stakes *turned, const struct sc_warp *across)
{
    struct sc_grid grid = turned->grid;
    for (int x = 0; x < grid.columns; x++) {
        const int32_t *knots = across->knots + sc_min(x, across->grid.rows - 1) * (grid.rows + 1);
        int32_t cost[SC_MOST_CELLS_ALONG];
        uint8_t luma[SC_MOST_CELLS_ALONG], claim[SC_MOST_CELLS_ALONG];
        for (int y = 0, from = 0; y < grid.rows; y++) {
            while (knots[from + 1] <= sc_part_start(2 * y + 1, 2 * grid.rows, knots[grid.rows]))
                from++;
            cost[y] = turned->cost[from * grid.columns + x];
            luma[y] = turned->luma[from * grid.columns + x];
            claim[y] = turned->claim[from * grid.columns + x];
        }
        for (int y = 0; y < grid.rows; y++) {
            turned->cost[y * grid.columns + x] = cost[y];
            turned->luma[y * grid.columns + x] = luma[y];
            turned->claim[y * grid.columns + x] = claim[y];
        }
    }
}

int sc_plan_squeeze(struct sc_worker *worker, struct sc_warp warps[2], struct sc_stakes stakes[2],
                    const sc_picture *shape, const struct sc_sketch *const *sketches, int count,
                    bool cautious)
{
    const sc_params *params = &worker->context->params;
    sc_warp_evenly(&warps[SC_AXIS_WIDTH], shape->width, params->width);
    sc_warp_evenly(&warps[SC_AXIS_HEIGHT], shape->height, params->height);
    int status = SC_OK;
    for (enum sc_axis axis = SC_AXIS_WIDTH; axis <= SC_AXIS_HEIGHT && !status; axis++) {
        if (warps[axis].width == warps[axis].source_width)
            continue;
        sc_stakes_from(&stakes[axis], sketches, count, axis, params->energy);
        if (axis == SC_AXIS_HEIGHT && params->width != shape->width)
            follow_warp(&stakes[axis], &warps[SC_AXIS_WIDTH]);
        status = plan_axis(worker, &warps[axis], &stakes[axis], cautious);
    }
    return status;
}

int64_t sc_warp_harm(const struct sc_warp *warp, const struct sc_stakes *stakes)
{
    int columns = stakes->grid.columns, full = sc_warp_source(warp, 1);
    int claimed = sc_importance_cost(255);
    int64_t harm = 0;
    for (int y = 0; y < stakes->grid.rows; y++) {
        const int32_t *knots = warp->knots + sc_min(y, warp->grid.rows - 1) * (columns + 1);
        for (int x = 0, cell = y * columns; x < columns; x++, cell++)
            harm += (int64_t)(stakes->claim[cell] ? claimed : stakes->cost[cell]) *
                    sc_max(full - (knots[x + 1] - knots[x]), 0);
    }
    return harm;
}
