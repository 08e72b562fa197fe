#include "core/plan/seam_search.h"

static int bin_of(int x, int length)
{
    return sc_part_start(2 * x + 1, 2 * length, SC_BINS);
}

static void mark_clearance(struct sc_seam_ground *ground, float clearance)
{
    const int reach = (int)(clearance * SC_BINS);
    memset(ground->is_too_near, 0, sizeof ground->is_too_near);
    for (int y = 0; y < SC_BINS && reach; y++)
        for (int x = 0; x < SC_BINS; x++)
            if (sc_shows_subject(&ground->bins->at[y][x]))
                for (int i = sc_max(x - reach, 0); i <= sc_min(x + reach, SC_BINS - 1); i++)
                    ground->is_too_near[y][i] = true;
}

void sc_lay_seam_ground(struct sc_seam_ground *ground, const struct sc_bins *bins,
                        const struct sc_problem *problem)
{
    const struct sc_analysis *frame = problem->frames[0];
    const struct sc_plane luma = sc_analysis_luma(frame);
    const bool is_level = problem->axis == SC_AXIS_WIDTH;
    const struct sc_grid size = {
        SC_CELL_PIXELS * (is_level ? frame->grid.columns : frame->grid.rows),
        SC_CELL_PIXELS * (is_level ? frame->grid.rows : frame->grid.columns)};
    const int shift = frame->miniature ? 0 : 2;
    ground->size = size;
    ground->bins = bins;
    mark_clearance(ground, problem->clearance);
    for (int x = 0; x < size.columns; x++)
        ground->column_bins[x] = (uint8_t)bin_of(x, size.columns);
    for (int y = 0; y < size.rows; y++) {
        uint8_t *target = ground->luma + y * size.columns;
        const bool is_copy = is_level && !shift && !problem->before;
        if (is_copy)
            memcpy(target, sc_plane_row(&luma, y), (size_t)size.columns);
        for (int x = 0, row = y; x < size.columns && !is_copy; x++) {
            const uint8_t *bin = ground->column_bins + x;
            if (problem->before && (!x || bin[0] != bin[-1]))
                row = sc_min((int)(sc_landing_source(problem->before, *bin,
                                                     ((float)y + 0.5f) / (float)size.rows) *
                                   (float)size.rows),
                             size.rows - 1);
            target[x] = *sc_pixel_along(&luma, problem->axis, x >> shift, row >> shift);
        }
        uint16_t *sums = ground->variation + y * size.columns, sum = sums[0] = 0;
        for (int x = 1; x < size.columns; x++)
            sums[x] = sum = (uint16_t)(sum + abs(target[x] - target[x - 1]));
    }
}

/* Seams spread by two pixels of the miniature on their way to full size, so a wall is wider all
 * round than what it protects. `x` and `y` are in a miniature of this size. */
static bool is_wall(const struct sc_bins *bins, struct sc_grid size, int x, int y)
{
    const int across = sc_div_up(2 * SC_BINS, size.columns),
              down = sc_div_up(2 * SC_BINS, size.rows);
    x = bin_of(x, size.columns);
    y = bin_of(y, size.rows);
    for (int row = sc_max(y - down, 0); row <= sc_min(y + down, SC_BINS - 1); row++)
        for (int column = sc_max(x - across, 0); column <= sc_min(x + across, SC_BINS - 1);
             column++)
            if (bins->at[row][column].constraint == SC_CONSTRAINT_PROTECTED)
                return true;
    return false;
}

static int weight_of(const struct sc_bin *row, int x)
{
    int importance = sc_max(row[x].importance, sc_max(row[sc_max(x - 1, 0)].importance,
                                                      row[sc_min(x + 1, SC_BINS - 1)].importance));
    if (row[x].constraint == SC_CONSTRAINT_OUTLINE)
        importance = sc_max(importance, SC_SUBJECT_IMPORTANCE);
    if (row[x].constraint >= SC_CONSTRAINT_TEXT)
        return sc_weights.search.writing;
    return sc_weights.search.subject * importance * importance / (255 * 255) +
           sc_weights.search.doubt * sc_min(importance, SC_SUBJECT_IMPORTANCE) /
               SC_SUBJECT_IMPORTANCE +
           sc_weights.search.outline * row[x].outline / 255;
}

static void weigh_bins(struct sc_seam_ground *ground, struct sc_seam_request request)
{
    const int columns = ground->size.columns;
    for (int y = 0; y < ground->size.rows; y++) {
        const int row = bin_of(y, ground->size.rows);
        uint8_t *weights = ground->weights + y * columns, *mask = ground->mask + y * columns;
        if (y && row == bin_of(y - 1, ground->size.rows)) {
            memcpy(weights, weights - columns, (size_t)columns);
            memcpy(mask, mask - columns, request.minds_walls ? (size_t)columns : 0);
            continue;
        }
        int of_bins[SC_BINS];
        for (int x = 0; x < SC_BINS; x++)
            of_bins[x] = weight_of(ground->bins->at[row], x) +
                         (ground->is_too_near[row][x] ? sc_weights.search.clearance : 0);
        for (int x = 0; x < columns; x++) {
            int border =
                x < request.first + 2 || x >= request.end - 2 ? sc_weights.search.border : 0;
            /* A golden-ratio dither spreads seams over plain ground, so subjects stay in place. */
            int dither = x * 40503 >> 13 & 7;
            weights[x] = (uint8_t)sc_min(of_bins[ground->column_bins[x]] + border + dither, 255);
        }
        for (int x = 0; x < columns && request.minds_walls; x++)
            mask[x] = is_wall(ground->bins, ground->size, x, y) ? SC_MASK_PROTECT : SC_MASK_NEUTRAL;
    }
}

static void add_weight(uint8_t *weight, int extra)
{
    *weight = (uint8_t)sc_min(*weight + extra, 255);
}

/* A seam that crosses a line leaves a step in it, which shows less the more level the line is. */
static void weigh_line(struct sc_seam_ground *ground, const struct sc_line_ends *line)
{
    const struct sc_grid size = ground->size;
    const float across = (line->x[1] - line->x[0]) * (float)size.columns;
    const float down = (line->y[1] - line->y[0]) * (float)size.rows;
    const int rows = (int)fabsf(down), reach = 2;
    const int weight = (int)((float)sc_weights.search.line * down * down /
                             sc_maxf(across * across + down * down, 1));
    for (int i = 0; i < rows && weight; i++) {
        const float part = ((float)i + 0.5f) / (float)rows;
        const int middle = (int)(line->x[0] * (float)size.columns + across * part);
        const int y =
            sc_clamp((int)(line->y[0] * (float)size.rows + down * part), 0, size.rows - 1);
        for (int x = sc_max(middle - reach, 0); x <= sc_min(middle + reach, size.columns - 1); x++)
            add_weight(ground->weights + y * size.columns + x, weight);
    }
}

static void favour_held(uint8_t *weights, const struct sc_seam_set *held)
{
    for (int y = 0; y < held->rows; y++)
        for (int x = 0; x < held->columns; x++, weights++)
            if (sc_selection_keeps(sc_seam_row(held, y), x))
                add_weight(weights, sc_weights.search.stray);
}

int sc_search_seams(struct sc_worker *worker, struct sc_order *order, struct sc_seam_ground *ground,
                    struct sc_seam_request request)
{
    const struct sc_grid size = ground->size;
    weigh_bins(ground, request);
    for (int i = 0; i < ground->bins->line_count; i++)
        weigh_line(ground, &ground->bins->lines[i]);
    if (request.held && request.held->count)
        favour_held(ground->weights, request.held);

    const int width = request.end - request.first;
    sc_picture luma = {width, size.rows, .depth = 8, .plane = {ground->luma + request.first},
                       .stride = {size.columns}};
    sc_picture mask = luma;
    mask.plane[0] = ground->mask + request.first;
    struct sc_plane weights = sc_byte_plane(ground->weights + request.first, width, size.rows);
    weights.stride = size.columns;
    *order = (struct sc_order){
        size.columns, size.rows, sc_min(request.count, width - 1),
        sc_buffer_reserve(&worker->order, sc_order_size(size.rows, request.count + 1))};
    if (!order->pieces)
        return sc_no_memory(worker->context);
    struct sc_pass pass = {.source = &luma,
                           .seams = order->seams,
                           .weights = &weights,
                           .step_penalty = sc_step_penalty(worker->context->method.rigidity),
                           .crowding = sc_weights.search.crowding,
                           .pieces = order->pieces,
                           .on_cpu = request.minds_walls,
                           .mask = request.minds_walls ? &mask : NULL,
                           .seams_found = &order->seams};
    const int status = order->seams ? sc_worker_carve(worker, &pass) : SC_OK;
    for (int i = 0; !status && i < order->seams * sc_band_count(size.rows); i++)
        order->pieces[i].column += request.first;
    return status;
}

int sc_take_first_seams(struct sc_worker *worker, struct sc_seam_set *set, struct sc_order order,
                        int count)
{
    set->columns = order.width;
    set->rows = order.height;
    set->count = order.seams = count;
    const struct sc_selection selection = {set->columns, set->columns - count, set->rows,
                                           set->kept};
    return sc_worker_replay(worker, &order, &selection);
}

/* Lists, from left to right, the columns that a row has lost. */
static void list_taken(int16_t *taken, const struct sc_seam_set *set, int y)
{
    const uint64_t *kept = sc_seam_row(set, y);
    for (int word = 0, count = 0; count < set->count; word++)
        for (uint64_t bits = ~kept[word]; bits && count < set->count; bits &= bits - 1)
            taken[count++] = (int16_t)(word * 64 + __builtin_ctzll(bits));
}

/* The nth pixel that a row loses pairs with the nth of the row above. Between the two, the rows
 * have slid a pixel apart, and that shows by as much as they vary there. */
float sc_seam_damage(const struct sc_seam_set *set, const struct sc_seam_ground *ground)
{
    int16_t lists[2][SC_MAX_COLUMNS] = {0};
    int64_t outline = 0, writing = 0, clearance = 0, notch = 0, gap = 0;
    for (int y = 0; y < set->rows && set->count; y++) {
        const struct sc_bin *bins = ground->bins->at[bin_of(y, set->rows)];
        const bool *is_too_near = ground->is_too_near[bin_of(y, set->rows)];
        const uint16_t *variation = ground->variation + y * set->columns;
        const int16_t *taken = lists[y % 2], *above = y ? lists[1 - y % 2] : taken;
        list_taken(lists[y % 2], set, y);
        for (int i = 0, previous = -2; i < set->count; previous = taken[i++]) {
            const int x = taken[i];
            const struct sc_bin bin = bins[ground->column_bins[x]];
            outline += bin.outline;
            writing += bin.constraint >= SC_CONSTRAINT_TEXT;
            clearance += is_too_near[ground->column_bins[x]];
            notch += bin.outline * abs((int16_t)(variation[x] - variation[above[i]]));
            gap += x == previous + 1 ? (uint16_t)(variation[x] - variation[x - 1]) : 0;
        }
    }
    return (sc_weights.seams.outline * (float)outline / 255 +
            sc_weights.seams.writing * (float)writing +
            sc_weights.seams.clearance * (float)clearance +
            sc_weights.seams.notch * (float)notch / 255 + sc_weights.seams.gap * (float)gap) /
           (float)sc_cell_count(ground->size);
}

bool sc_seams_cross_walls(const struct sc_seam_set *set, const struct sc_bins *bins)
{
    if (!set->taken || !bins->has_walls)
        return false;
    if (!set->minds_walls)
        return true;
    int16_t taken[SC_MAX_COLUMNS] = {0};
    for (int y = 0; y < set->rows; y++) {
        list_taken(taken, set, y);
        for (int i = 0; i < set->count; i++)
            if (is_wall(bins, (struct sc_grid){set->columns, set->rows}, taken[i], y))
                return true;
    }
    return false;
}
