/* Each cell gets a correction, so that differences across the joins are those of the views that
 * meet there, and all is smooth elsewhere (Perez, Gangnet and Blake, 2003). */
#include "core/render/fill.h"

#define FRACTION 4 /* bits, of a mean or a correction */
#define MOST_SWEEPS 200

struct cell {
    int32_t correction, load; /* the load is the sum of the steps to its neighbours' corrections */
    int16_t across, down;
    bool is_hole;
};

/* The cells round a hole, with one to spare at each side, for one channel at a time. */
struct patchwork {
    const struct sc_shifted_cell *hole;
    int count, side;
    int left, top, columns, rows;
    int all_columns, all_rows; /* of the picture */
    struct cell *cells;
    struct sc_plane source;
    bool deep;
};

static const int neighbours[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};

static struct cell *cell_at(const struct patchwork *work, int x, int y)
{
    return &work->cells[(ptrdiff_t)(y - work->top) * work->columns + x - work->left];
}

static bool is_inside(const struct patchwork *work, int x, int y)
{
    return x >= 0 && x < work->all_columns && y >= 0 && y < work->all_rows;
}

static bool is_known(const struct patchwork *work, int x, int y)
{
    const bool is_near = x >= work->left && x < work->left + work->columns && y >= work->top &&
                         y < work->top + work->rows;
    return is_inside(work, x, y) && !(is_near && cell_at(work, x, y)->is_hole);
}

static int sample_at(const struct patchwork *work, int x, int y)
{
    const struct sc_plane *plane = &work->source;
    return (int)sc_sample_at(sc_pixel_along(plane, SC_AXIS_WIDTH, sc_clamp(x, 0, plane->width - 1),
                                            sc_clamp(y, 0, plane->height - 1)),
                             work->deep);
}

/* Returns the mean of cell x, y, read at the shift of `view`. */
static int mean_of(const struct patchwork *work, int x, int y, const struct cell *view)
{
    const int side = work->side, shifts[2] = {work->source.shift_x, work->source.shift_y};
    const int left = (x * side >> shifts[0]) + (view->across * side >> shifts[0]);
    const int top = (y * side >> shifts[1]) + (view->down * side >> shifts[1]);
    const int width = sc_max(side >> shifts[0], 1), height = sc_max(side >> shifts[1], 1);
    int64_t sum = 0;
    for (int row = top; row < top + height; row++)
        for (int column = left; column < left + width; column++)
            sum += sample_at(work, column, row);
    return (int)(sum * (1 << FRACTION) / ((int64_t)width * height));
}

/* By how much a cell's correction should exceed that of its neighbour at `to_x`, `to_y`. */
static int step_between(const struct patchwork *work, int x, int y, int to_x, int to_y)
{
    const struct cell *own = cell_at(work, x, y), *other = cell_at(work, to_x, to_y);
    if (own->across == other->across && own->down == other->down)
        return 0;
    const bool goes_on = is_known(work, to_x + own->across, to_y + own->down);
    const bool goes_back = is_known(work, x + other->across, y + other->down);
    const int here = mean_of(work, x, y, own), there = mean_of(work, to_x, to_y, other);
    const int slopes = (goes_on ? here - mean_of(work, to_x, to_y, own) : 0) +
                       (goes_back ? mean_of(work, x, y, other) - there : 0);
    return slopes / sc_max(goes_on + goes_back, 1) - (here - there);
}

/* Successive over-relaxation. A step in a very wide hole fades out before it has crossed it. */
static void find_corrections(const struct patchwork *work)
{
    const struct sc_shifted_cell *first = work->hole, *end = first + work->count;
    for (const struct sc_shifted_cell *at = first; at < end; at++) {
        struct cell *cell = cell_at(work, at->x, at->y);
        cell->correction = cell->load = 0;
        for (int i = 0; i < 4; i++)
            if (is_inside(work, at->x + neighbours[i][0], at->y + neighbours[i][1]))
                cell->load += step_between(work, at->x, at->y, at->x + neighbours[i][0],
                                           at->y + neighbours[i][1]);
    }
    const int sweeps = sc_min(sc_square_root((uint64_t)work->count) + 24, MOST_SWEEPS);
    for (int sweep = 0; sweep < sweeps; sweep++) {
        /* In sixteenths. The last sweeps do not overshoot, and so smooth out the rounding. */
        const int gain = sweep < sweeps - 8 ? 29 : 16;
        for (int parity = 0; parity < 2; parity++)
            for (const struct sc_shifted_cell *at = first; at < end; at++) {
                if ((at->x + at->y) % 2 != parity)
                    continue;
                struct cell *cell = cell_at(work, at->x, at->y);
                /* Beyond the picture's border a cell is its own neighbour. */
                const int64_t sum = (int64_t)cell->load + cell[at->x ? -1 : 0].correction +
                                    cell[at->x + 1 < work->all_columns].correction +
                                    cell[at->y ? -work->columns : 0].correction +
                                    cell[at->y + 1 < work->all_rows ? work->columns : 0].correction;
                cell->correction +=
                    (int32_t)((gain * (sum - 4 * (int64_t)cell->correction) + 32) >> 6);
            }
    }
}

/* The two cells whose middles a sample lies between, and the second's weight, of 256. */
struct between {
    int cells[2], weight;
};

static struct between locate(int sample, int shift, int side, int count)
{
    const int64_t at = (((int64_t)2 * sample + 1) << shift) * 128 / side + 128;
    const int second = (int)(at >> 8);
    return (struct between){{sc_clamp(second - 1, 0, count - 1), sc_min(second, count - 1)},
                            (int)(at & 255)};
}

/* A sample is a blend of the views of the four nearest cells, which are mostly one. */
static void paint_channel(const struct patchwork *work, const struct sc_plane *target, int highest)
{
    const int side = work->side;
    const int left = (work->left * side + side / 2 + (1 << target->shift_x) - 1) >> target->shift_x;
    const int right = (work->left + work->columns) * side - (side + 1) / 2;
    const int top = (work->top * side + side / 2 + (1 << target->shift_y) - 1) >> target->shift_y;
    const int bottom = (work->top + work->rows) * side - (side + 1) / 2;
    for (int y = sc_max(top, 0); y < sc_min(bottom >> target->shift_y, target->height); y++) {
        const struct between rows = locate(y, target->shift_y, side, work->all_rows);
        for (int x = sc_max(left, 0); x < sc_min(right >> target->shift_x, target->width); x++) {
            const struct between columns = locate(x, target->shift_x, side, work->all_columns);
            const struct cell *cells[4];
            for (int i = 0; i < 4; i++)
                cells[i] = cell_at(work, columns.cells[i % 2], rows.cells[i / 2]);
            if (!(cells[0]->is_hole | cells[1]->is_hole | cells[2]->is_hole | cells[3]->is_hole))
                continue;
            int64_t sum = 1 << (15 + FRACTION);
            for (int i = 0; i < 4; i++)
                sum += (int64_t)(i % 2 ? columns.weight : 256 - columns.weight) *
                       (i / 2 ? rows.weight : 256 - rows.weight) *
                       (sample_at(work, x + (cells[i]->across * side >> target->shift_x),
                                  y + (cells[i]->down * side >> target->shift_y)) *
                            (1 << FRACTION) +
                        (int64_t)cells[i]->correction);
            sc_set_sample_at(sc_pixel_along(target, SC_AXIS_WIDTH, x, y),
                             (unsigned)sc_clamp((int)(sum >> (16 + FRACTION)), 0, highest),
                             work->deep);
        }
    }
}

bool sc_fill_hole(const sc_picture *target, const sc_picture *source,
                  const struct sc_shifted_cell *hole, int count, int side)
{
    struct patchwork work = {
        hole, count, side, .left = INT16_MAX, .top = INT16_MAX, .deep = source->depth > 8};
    work.all_columns = sc_div_up(source->width, side);
    work.all_rows = sc_div_up(source->height, side);
    int right = 0, bottom = 0;
    for (const struct sc_shifted_cell *at = hole; at < hole + count; at++) {
        work.left = sc_min(work.left, at->x - 1);
        work.top = sc_min(work.top, at->y - 1);
        right = sc_max(right, at->x + 2);
        bottom = sc_max(bottom, at->y + 2);
    }
    work.columns = right - work.left;
    work.rows = bottom - work.top;
    if (!(work.cells = calloc((size_t)work.columns * (size_t)work.rows, sizeof *work.cells)))
        return false;
    for (const struct sc_shifted_cell *at = hole; at < hole + count; at++)
        *cell_at(&work, at->x, at->y) = (struct cell){.across = at->across, at->down, true};
    for (int channel = 0; channel < sc_channel_count(source); channel++) {
        const struct sc_plane plane = sc_picture_channel(target, channel);
        work.source = sc_picture_channel(source, channel);
        find_corrections(&work);
        paint_channel(&work, &plane, (1 << source->depth) - 1);
    }
    free(work.cells);
    return true;
}
