#include "core/plan/bins.h"

float sc_landing_source(const struct sc_landing *landing, int row, float position)
{
    const float *edges = landing->edges[row];
    int x = 0;
    position *= landing->length;
    for (int step = SC_BINS / 2; step; step /= 2)
        x += edges[x + step] <= position ? step : 0;
    return ((float)x +
            sc_clampf((position - edges[x]) / sc_maxf(edges[x + 1] - edges[x], 1e-9f), 0, 1)) /
           SC_BINS;
}

float sc_landing_shown(const struct sc_landing *landing)
{
    float sum = 0;
    for (int y = 0; y < SC_BINS; y++)
        sum += sc_landing_source(landing, y, 1) - sc_landing_source(landing, y, 0);
    return sum / SC_BINS;
}

float sc_land_point(const struct sc_landing *landing, float x, float y)
{
    float at = x * SC_BINS, down = sc_clampf(y * SC_BINS - 0.5f, 0, SC_BINS - 1), both[2];
    int column = sc_min((int)at, SC_BINS - 1), row = sc_min((int)down, SC_BINS - 2);
    for (int i = 0; i < 2; i++) {
        const float *edges = landing->edges[row + i] + column;
        both[i] = edges[0] + (edges[1] - edges[0]) * (at - (float)column);
    }
    return both[0] + (both[1] - both[0]) * (down - (float)row);
}

struct cells {
    float detail[SC_MAX_CELLS];
    uint8_t outline[SC_MAX_CELLS], slant[SC_MAX_CELLS];
};

/* For a row of cells, the sums of the squares and of the product of the two gradients. */
struct tensors {
    float xx[SC_MAX_CELLS_ALONG], yy[SC_MAX_CELLS_ALONG], xy[SC_MAX_CELLS_ALONG];
};

/* Each gradient is taken over a square of four pixels, and so is twice its size. */
static void sum_cell_row(struct tensors *tensors, float *detail, const struct sc_plane *miniature,
                         int row, enum sc_axis axis)
{
    enum { LONGEST = SC_MAX_CELLS_ALONG * SC_CELL_PIXELS };
    int32_t xx[LONGEST], yy[LONGEST], xy[LONGEST], steps[LONGEST];
    const int width = miniature->width;
    xx[width - 1] = yy[width - 1] = xy[width - 1] = steps[width - 1] = 0;
    const uint8_t *a = sc_plane_row(miniature, row * SC_CELL_PIXELS), *b = a + width;
    const uint8_t *c = b + width, *d = c + width;
    for (int x = 0; x < width - 1; x++) {
        int16_t across[2] = {(int16_t)(a[x + 1] - a[x] + b[x + 1] - b[x]),
                             (int16_t)(c[x + 1] - c[x] + d[x + 1] - d[x])};
        int16_t down[2] = {(int16_t)((c[x] - a[x] + c[x + 1] - a[x + 1]) / 2),
                           (int16_t)((d[x] - b[x] + d[x + 1] - b[x + 1]) / 2)};
        xx[x] = across[0] * across[0] + across[1] * across[1];
        yy[x] = down[0] * down[0] + down[1] * down[1];
        xy[x] = across[0] * down[0] + across[1] * down[1];
        steps[x] = axis == SC_AXIS_WIDTH ? abs(a[x + 1] - a[x]) + abs(c[x + 1] - c[x])
                                         : abs(b[x] - a[x]) + abs(d[x] - c[x]);
    }
    for (int cell = 0, x = 0; x < width; cell++, x += SC_CELL_PIXELS) {
        tensors->xx[cell] = (float)(xx[x] + xx[x + 1] + xx[x + 2] + xx[x + 3]);
        tensors->yy[cell] = (float)(yy[x] + yy[x + 1] + yy[x + 2] + yy[x + 3]);
        tensors->xy[cell] = (float)(xy[x] + xy[x + 1] + xy[x + 2] + xy[x + 3]);
        detail[cell] = (float)(steps[x] + steps[x + 1] + steps[x + 2] + steps[x + 3]) / 8;
    }
}

/* An outline is where the gradients of three by three cells agree in direction, unlike those of
 * foliage or gravel. A level edge is none, since a change of width slides it along itself. */
static void find_row_outlines(uint8_t *outline, uint8_t *slant, const struct tensors rows[3],
                              int columns, enum sc_axis axis)
{
    enum { SQUARED_GRADIENTS = 9 * 8 * 4 };
    const float half = sc_weights.ground.outline * sc_weights.ground.outline * SQUARED_GRADIENTS;
    float xx[SC_MAX_CELLS_ALONG + 2] = {0}, yy[SC_MAX_CELLS_ALONG + 2] = {0},
                                  xy[SC_MAX_CELLS_ALONG + 2] = {0};
    for (int x = 0; x < columns; x++) {
        xx[x + 1] = rows[0].xx[x] + rows[1].xx[x] + rows[2].xx[x];
        yy[x + 1] = rows[0].yy[x] + rows[1].yy[x] + rows[2].yy[x];
        xy[x + 1] = rows[0].xy[x] + rows[1].xy[x] + rows[2].xy[x];
    }
    const float sign = axis == SC_AXIS_WIDTH ? 1 : -1;
    for (int x = 0; x < columns; x++) {
        float across = xx[x] + xx[x + 1] + xx[x + 2], down = yy[x] + yy[x + 1] + yy[x + 2];
        float both = 2 * (xy[x] + xy[x + 1] + xy[x + 2]), excess = sign * (across - down);
        float aligned = sqrtf(excess * excess + both * both) + 1;
        float coherence = aligned / (across + down + 2);
        float clarity = 255 * coherence * coherence * sqrtf(aligned / (aligned + half));
        outline[x] = (uint8_t)(int)(clarity * sqrtf(sc_maxf(0.5f + 0.5f * excess / aligned, 0)));
        slant[x] = (uint8_t)(int)(clarity * fabsf(both) / aligned);
    }
}

/* Without a miniature, only the cells' own luma is known, and that shows no outlines. */
static void measure_cells(struct cells *cells, const struct sc_analysis *frame, enum sc_axis axis)
{
    const struct sc_grid grid = frame->grid;
    if (!frame->miniature) {
        const int step = axis == SC_AXIS_WIDTH ? 1 : grid.columns;
        for (int y = 0, i = 0; y < grid.rows; y++)
            for (int x = 0; x < grid.columns; x++, i++) {
                bool is_last = axis == SC_AXIS_WIDTH ? x + 1 == grid.columns : y + 1 == grid.rows;
                cells->detail[i] = is_last ? 0 : (float)abs(frame->luma[i + step] - frame->luma[i]);
            }
        memset(cells->outline, 0, sizeof cells->outline);
        memset(cells->slant, 0, sizeof cells->slant);
        return;
    }
    const struct sc_plane miniature = sc_analysis_luma(frame);
    struct tensors rows[3] = {0};
    for (int y = 0; y <= grid.rows; y++) {
        if (y < grid.rows)
            sum_cell_row(&rows[y % 3], cells->detail + y * grid.columns, &miniature, y, axis);
        else
            memset(&rows[y % 3], 0, sizeof *rows);
        if (y)
            find_row_outlines(cells->outline + (y - 1) * grid.columns,
                              cells->slant + (y - 1) * grid.columns, rows, grid.columns, axis);
    }
}

struct range {
    int first, end;
};

static struct range range_of(float from, float to, int length)
{
    int first = sc_min((int)(from * (float)length), length - 1);
    return (struct range){first, sc_clamp((int)(to * (float)length + 0.5f), first + 1, length)};
}

/* Gives each cell the highest importance and constraint that it has in any frame. */
static void merge_frames(uint8_t *restrict importance, uint8_t *restrict constraint,
                         const struct sc_problem *problem)
{
    const int count = sc_cell_count(problem->frames[0]->grid);
    for (int i = 0; i < count; i++) {
        importance[i] = 0;
        constraint[i] = problem->captions && problem->captions[i] ? SC_CONSTRAINT_TEXT : 0;
    }
    for (int frame = 0; frame < problem->count; frame++) {
        const struct sc_analysis *own = problem->frames[frame];
        for (int i = 0; i < count; i++) {
            importance[i] = (uint8_t)sc_max(importance[i], own->importance[i]);
            constraint[i] = (uint8_t)sc_max(constraint[i], own->constraint[i]);
        }
    }
}

static void gather_lines(struct sc_bins *bins, const struct sc_problem *problem)
{
    const struct sc_analysis *analysis = problem->frames[0];
    const struct sc_landing *before = problem->before;
    bins->line_count = analysis->line_count;
    for (int i = 0; i < 2 * bins->line_count; i++) {
        const uint16_t *point = analysis->lines[i / 2].ends[i % 2];
        float x = (float)point[problem->axis] / SC_LINE_UNIT;
        float y = (float)point[sc_other_axis(problem->axis)] / SC_LINE_UNIT;
        bins->lines[i / 2].x[i % 2] = x;
        bins->lines[i / 2].y[i % 2] =
            before ? sc_clampf(sc_land_point(before, y, x) / before->length, 0, 1) : y;
    }
}

/* Maps an area's two edges on `axis` through a landing. */
static void land_area(struct sc_area *area, int axis, const struct sc_landing *landing)
{
    const float row = sc_middle(*area, !axis);
    for (int end = 0; end < 2; end++)
        area->at[end][axis] =
            sc_land_point(landing, sc_clampf(area->at[end][axis], 0, 1), row) / landing->length;
}

static struct sc_area area_along(struct sc_area area, const struct sc_problem *problem)
{
    if (problem->before)
        land_area(&area, SC_AXIS_WIDTH, problem->before);
    const int along = problem->axis, across = !along;
    return sc_overlap(SC_WHOLE_AREA, (struct sc_area){{{area.at[0][along], area.at[0][across]},
                                                       {area.at[1][along], area.at[1][across]}}});
}

static void gather_objects(struct sc_bins *bins, const struct sc_problem *problem)
{
    bins->object_count = 0;
    for (int i = 0; problem->objects && i < problem->objects->count; i++) {
        const struct sc_found *own = &problem->objects->at[i];
        const struct sc_area area = sc_area_of(own->edges);
        const struct sc_bin_object object = {area_along(area, problem),
                                             area_along(sc_with_room(own, 1), problem), *own};
        if (sc_size_of(object.area) > 0)
            bins->objects[bins->object_count++] = object;
    }
}

void sc_gather_bins(struct sc_bins *bins, const struct sc_problem *problem)
{
    const struct sc_grid grid = problem->frames[0]->grid;
    const bool is_level = problem->axis == SC_AXIS_WIDTH;
    const int step = is_level ? 1 : grid.columns, stride = is_level ? grid.columns : 1;
    struct cells cells;
    uint8_t importance[SC_MAX_CELLS], constraint[SC_MAX_CELLS];
    measure_cells(&cells, problem->frames[0], problem->axis);
    merge_frames(importance, constraint, problem);
    struct range ranges[2][SC_BINS];
    for (int i = 0; i < SC_BINS; i++)
        for (int across = 0; across < 2; across++)
            ranges[across][i] = range_of((float)i / SC_BINS, (float)(i + 1) / SC_BINS,
                                         is_level == across ? grid.rows : grid.columns);
    bins->has_walls = false;
    for (int i = 0; i < SC_BINS * SC_BINS; i++) {
        const int x = i % SC_BINS, y = i / SC_BINS;
        struct range along = ranges[0][x], across = ranges[1][y];
        if (problem->before)
            across = range_of(sc_landing_source(problem->before, x, (float)y / SC_BINS),
                              sc_landing_source(problem->before, x, (float)(y + 1) / SC_BINS),
                              is_level ? grid.rows : grid.columns);
        struct sc_bin bin = {0};
        for (int row = across.first; row < across.end; row++)
            for (int column = along.first; column < along.end; column++) {
                const int cell = row * stride + column * step;
                bin.importance = (uint8_t)sc_max(bin.importance, importance[cell]);
                bin.constraint = (uint8_t)sc_max(bin.constraint, constraint[cell]);
                bin.outline = (uint8_t)sc_max(bin.outline, cells.outline[cell]);
                bin.slant = (uint8_t)sc_max(bin.slant, cells.slant[cell]);
                bin.detail += cells.detail[cell];
            }
        const int count = (along.end - along.first) * (across.end - across.first);
        bin.detail = sc_maxf(bin.detail / (float)count - sc_weights.ground.noise, 0);
        bins->at[y][x] = bin;
        bins->has_walls |= bin.constraint == SC_CONSTRAINT_PROTECTED;
    }
    bins->middle = 0.5f;
    gather_lines(bins, problem);
    gather_objects(bins, problem);
}

void sc_move_bins(struct sc_bins *target, const struct sc_bins *source,
                  const struct sc_landing *seams)
{
    for (int y = 0; y < SC_BINS; y++)
        for (int x = 0, from = 0; x < SC_BINS; x++) {
            const float middle = ((float)x + 0.5f) / SC_BINS * seams->length;
            while (from < SC_BINS - 1 && seams->edges[y][from + 1] <= middle)
                from++;
            target->at[y][x] = source->at[y][from];
        }
    target->middle = sc_land_point(seams, source->middle, 0.5f) / seams->length;
    target->has_walls = source->has_walls;
    target->object_count = source->object_count;
    for (int i = 0; i < source->object_count; i++) {
        target->objects[i] = source->objects[i];
        land_area(&target->objects[i].area, 0, seams);
        land_area(&target->objects[i].roomy, 0, seams);
    }
    target->line_count = source->line_count;
    for (int i = 0; i < source->line_count; i++) {
        struct sc_line_ends line = source->lines[i];
        for (int end = 0; end < 2; end++)
            line.x[end] =
                sc_clampf(sc_land_point(seams, line.x[end], line.y[end]) / seams->length, 0, 1);
        target->lines[i] = line;
    }
}
