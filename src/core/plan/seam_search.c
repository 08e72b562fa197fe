#include "core/plan/seam_search.h"

#include <string.h>

#include "core/plan/whole_seams.h"

/* What a seam pays for a pixel, beside its energy, which is about 10 in a busy picture. */
#define SUBJECT_WEIGHT 160
#define CONSTRAINED_WEIGHT 250
/* Seams along the border would be a crop. */
#define BORDER_WEIGHT 24
/* For leaving the seams that are held, since all that lies between old and new will move. */
#define STRAY_WEIGHT 60
/* Of the even squeezes, in 16ths, that are tried beside the seams. */
#define MAX_EVEN_SQUEEZE 3
/* A smooth seam takes this share of its pixel, so that nothing vanishes. */
#define SMOOTH_SHARE 0.8f

struct scratch {
    uint8_t luma[SC_MAX_MINIATURE], weights[SC_MAX_MINIATURE], mask[SC_MAX_MINIATURE];
    struct sc_landing landing;
    struct sc_seam_layout tried;
};

static int bin_of(int x, int length)
{
    return sc_part_start(2 * x + 1, 2 * length, SC_BINS);
}

/* The size of the miniature, with the axis along its rows. */
static struct sc_grid miniature_of(const struct sc_problem *problem)
{
    struct sc_grid grid = problem->frames[0]->grid;
    bool is_level = problem->axis == SC_AXIS_WIDTH;
    return (struct sc_grid){SC_CELL_PIXELS * (is_level ? grid.columns : grid.rows),
                            SC_CELL_PIXELS * (is_level ? grid.rows : grid.columns)};
}

/* The window's luma, as the other axis has left it. */
static void copy_luma(uint8_t *target, struct sc_grid size, int first,
                      const struct sc_problem *problem, const uint8_t *bins)
{
    struct sc_plane luma = sc_analysis_luma(problem->frames[0]);
    int shift = problem->frames[0]->miniature ? 0 : 2;
    for (int y = 0; y < size.rows; y++)
        for (int x = 0, row = y; x < size.columns; x++) {
            if (problem->before && (!x || bins[x] != bins[x - 1]))
                row = sc_min((int)(sc_landing_source(problem->before, bins[x],
                                                     ((float)y + 0.5f) / (float)size.rows) *
                                   (float)size.rows),
                             size.rows - 1);
            *target++ = *sc_pixel_along(&luma, problem->axis, (first + x) >> shift, row >> shift);
        }
}

/* Seams spread a little on their way to full size, so a wall is a bin wider all round. */
static bool is_wall(const struct sc_cost_map *map, int x, int y)
{
    for (int row = sc_max(y - 1, 0); row <= sc_min(y + 1, SC_BINS - 1); row++)
        for (int column = sc_max(x - 1, 0); column <= sc_min(x + 1, SC_BINS - 1); column++)
            if (map->constraint[row][column] == SC_CONSTRAINT_PROTECTED)
                return true;
    return false;
}

static int weight_of(const struct sc_cost_map *map, int x, int y)
{
    int importance =
        sc_max(map->importance[y][x], sc_max(map->importance[y][sc_max(x - 1, 0)],
                                             map->importance[y][sc_min(x + 1, SC_BINS - 1)]));
    if (map->constraint[y][x] == SC_CONSTRAINT_OUTLINE)
        importance = sc_max(importance, SC_SUBJECT_IMPORTANCE);
    return map->constraint[y][x] >= SC_CONSTRAINT_TEXT
               ? CONSTRAINED_WEIGHT
               : SUBJECT_WEIGHT * importance * importance / (255 * 255);
}

/* Steps of the golden ratio, so that seams spread over plain ground and a subject keeps its place.
 */
static int dither(int x)
{
    return x * 40503 >> 13 & 7;
}

/* Returns whether there is any wall. */
static bool weigh(struct scratch *scratch, struct sc_grid size, const struct sc_cost_map *map,
                  const uint8_t *bins)
{
    bool has_walls = memchr(map->constraint, SC_CONSTRAINT_PROTECTED, sizeof map->constraint);
    for (int y = 0, i = 0; y < size.rows; y++) {
        uint8_t weights[SC_BINS], mask[SC_BINS];
        for (int x = 0; x < SC_BINS; x++) {
            weights[x] = (uint8_t)weight_of(map, x, bin_of(y, size.rows));
            mask[x] = has_walls && is_wall(map, x, bin_of(y, size.rows)) ? SC_MASK_PROTECT
                                                                         : SC_MASK_NEUTRAL;
        }
        for (int x = 0; x < size.columns; x++, i++) {
            bool is_border = x < 2 || x >= size.columns - 2;
            scratch->weights[i] = (uint8_t)sc_min(
                weights[bins[x]] + (is_border ? BORDER_WEIGHT : 0) + dither(x), 255);
            scratch->mask[i] = mask[bins[x]];
        }
    }
    return has_walls;
}

static void favour_held(uint8_t *weights, const struct sc_seam_set *held)
{
    struct sc_selection selection = sc_seam_selection(held);
    for (int y = 0; y < held->rows; y++)
        for (int x = 0; x < held->columns; x++, weights++)
            if (sc_selection_keeps(sc_selection_row(&selection, y), x))
                *weights = (uint8_t)sc_min(*weights + STRAY_WEIGHT, 255);
}

/* Lowers order->seams if walls are in the way. With `has_walls` NULL they are only dear. */
static int search(struct sc_worker *worker, struct sc_order *order, struct scratch *scratch,
                  const struct sc_problem *problem, const struct sc_cost_map *map, int first,
                  bool *has_walls)
{
    struct sc_grid size = {order->width, order->height};
    uint8_t bins[SC_MAX_CELLS_ALONG * SC_CELL_PIXELS] = {0};
    for (int x = 0; x < size.columns; x++)
        bins[x] = (uint8_t)bin_of(first + x, miniature_of(problem).columns);
    copy_luma(scratch->luma, size, first, problem, bins);
    bool is_masked = weigh(scratch, size, map, bins) && has_walls;
    if (problem->held && problem->held->columns == size.columns)
        favour_held(scratch->weights, problem->held);
    if (has_walls)
        *has_walls = is_masked;

    sc_picture luma = {size.columns, size.rows, .depth = 8, .plane = {scratch->luma},
                       .stride = {size.columns}},
               mask = luma;
    mask.plane[0] = scratch->mask;
    struct sc_plane weights = sc_byte_plane(scratch->weights, size.columns, size.rows);
    struct sc_pass pass = {
        .source = &luma,
        .seams = order->seams,
        .weights = &weights,
        .step_penalty = sc_step_penalty(worker->context->params.rigidity),
        .pieces = sc_buffer_reserve(&worker->order, sc_order_size(size.rows, order->seams + 1)),
        .on_cpu = is_masked || worker->context->params.method != SC_METHOD_SEAMS,
        .mask = is_masked ? &mask : NULL,
        .seams_found = &order->seams};
    if (!(order->pieces = pass.pieces))
        return sc_no_memory(worker->context);
    return order->seams ? sc_worker_carve(worker, &pass) : SC_OK;
}

static int take_first(struct sc_worker *worker, struct sc_seam_set *set, struct sc_order order,
                      int count)
{
    set->columns = order.width;
    set->rows = order.height;
    set->count = order.seams = count;
    struct sc_selection selection = sc_seam_selection(set);
    return sc_worker_replay(worker, &order, &selection);
}

/* The seams that leave a window of `span` at `carved` after an even squeeze by so many 16ths. */
static int seams_needed(int columns, int span, int carved, int squeeze)
{
    int64_t left = (int64_t)carved * 16 * columns / (16 - squeeze) / span;
    return left < columns ? columns - sc_max((int)left, 1) : 0;
}

int sc_find_seams(struct sc_worker *worker, struct sc_seam_layout *seams,
                  const struct sc_problem *problem, const struct sc_cost_map *map, int first,
                  int span, bool only_seams)
{
    struct scratch *scratch = sc_buffer_reserve(&worker->scratch, sizeof *scratch);
    if (!scratch)
        return sc_no_memory(worker->context);
    struct sc_grid size = miniature_of(problem);
    int left = sc_part_start(first, problem->source_width, size.columns);
    int columns =
        sc_max(sc_part_start(first + span, problem->source_width, size.columns) - left, 1);
    int wanted = seams_needed(columns, span, problem->carved, 0);
    struct sc_order order = {columns, size.rows, wanted, NULL};
    bool has_walls = false;
    int status = search(worker, &order, scratch, problem, map, left, &has_walls);
    seams->span = 0;
    /* Only a warp can keep a region out of a scale, or find it again after the other axis. */
    if (has_walls && (problem->carved != problem->width || problem->before))
        return status;

    struct sc_seam_layout *tried = &scratch->tried;
    float least = 0;
    for (int squeeze = 0;
         squeeze <= (has_walls ? 0 : MAX_EVEN_SQUEEZE) && order.seams == wanted && !status;
         squeeze++) {
        int count = seams_needed(columns, span, problem->carved, squeeze);
        if ((!count && squeeze) || (status = take_first(worker, tried->sets, order, count)))
            break;
        tried->sets[0].minds_walls = has_walls;
        tried->first = first;
        tried->span = span;
        tried->length = only_seams
                            ? problem->carved
                            : sc_max(span - sc_part_start(count, columns, span), problem->carved);
        sc_land_seams(&scratch->landing, tried, problem);
        /* Whoever asks for seams accepts what they do to the ground, but not to the subject. */
        struct sc_price price = sc_price_of(map, &scratch->landing);
        float cost = only_seams ? price.subject + (squeeze ? 0.05f : 0) : price.total;
        if (squeeze && cost >= least)
            continue;
        least = cost;
        memcpy(seams, tried, offsetof(struct sc_seam_layout, sets[1]));
    }
    seams->is_smooth = false;
    seams->blend = 1;
    return status;
}

int sc_find_smooth_seams(struct sc_worker *worker, struct sc_seam_layout *seams,
                         const struct sc_problem *problem, const struct sc_cost_map *map)
{
    struct scratch *scratch = sc_buffer_reserve(&worker->scratch, sizeof *scratch);
    if (!scratch)
        return sc_no_memory(worker->context);
    struct sc_grid size = miniature_of(problem);
    float share =
        map->length < 1 ? (1 - map->length) / SMOOTH_SHARE : sc_minf(map->length - 1, 0.5f);
    struct sc_order order = {size.columns, size.rows,
                             sc_clamp((int)(share * (float)size.columns) + 1, 1, size.columns - 1),
                             NULL};
    int status = search(worker, &order, scratch, problem, map, 0, NULL);
    seams->first = 0;
    seams->span = problem->source_width;
    seams->length = problem->carved;
    seams->is_smooth = true;
    seams->blend = 1;
    return status ? status : take_first(worker, seams->sets, order, order.seams);
}

void sc_land_seams(struct sc_landing *landing, const struct sc_seam_layout *seams,
                   const struct sc_problem *problem)
{
    const struct sc_seam_set *set = seams->sets;
    struct sc_selection selection = sc_seam_selection(set);
    float first = (float)seams->first / (float)problem->source_width,
          span = (float)seams->span / (float)problem->source_width;
    float length = landing->length = (float)problem->carved / (float)problem->source_width;
    float by_seams = sc_minf((float)set->count / (float)set->columns * span, span - length);
    float each = by_seams / (float)sc_max(set->count, 1), rest = length / (span - by_seams);
    for (int y = 0; y < SC_BINS; y++) {
        const uint64_t *kept =
            sc_selection_row(&selection, sc_part_start(2 * y + 1, 2 * SC_BINS, set->rows));
        for (int x = 0, column = 0, taken = 0; x <= SC_BINS; x++) {
            float at = (float)x / SC_BINS - first, inside = sc_clampf(at, 0, span),
                  reach = inside / span * (float)set->columns;
            for (; column < (int)reach; column++)
                taken += !sc_selection_keeps(kept, column);
            float part = column < set->columns && !sc_selection_keeps(kept, column)
                             ? reach - (float)column
                             : 0;
            landing->edges[y][x] = (inside - each * ((float)taken + part)) * rest + at - inside;
        }
    }
}

bool sc_seams_cross_protected(const struct sc_seam_set *set, const struct sc_cost_map *map)
{
    struct sc_selection selection = sc_seam_selection(set);
    if (!memchr(map->constraint, SC_CONSTRAINT_PROTECTED, sizeof map->constraint))
        return false;
    if (!set->minds_walls)
        return true;
    for (int y = 0; y < set->rows; y++)
        for (int x = 0; x < set->columns; x++)
            if (!sc_selection_keeps(sc_selection_row(&selection, y), x) &&
                is_wall(map, bin_of(x, set->columns), bin_of(y, set->rows)))
                return true;
    return false;
}
