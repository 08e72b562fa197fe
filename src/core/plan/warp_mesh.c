/* A warp is only as fine as the grid, and a video's lags behind its masks. So locks are pinned
 * here, to the pixel, and each gap between them keeps the shape that the warp gives it. */
#include "core/plan/warp_mesh.h"

/* Positions are sub-pixel. */
struct point {
    int source, target;
};

/* Gap i is what lies before lock i. The first and the last may be empty. */
static struct sc_lock gap_at(const struct sc_record *locks, int source_width, int i)
{
    const struct sc_lock *list = locks ? locks->data : NULL;
    return (struct sc_lock){i ? list[i - 1].end : 0,
                            locks && i < locks->count ? list[i].first : source_width};
}

struct gaps {
    int count, pixels; /* of those that are not empty */
};

static struct gaps count_gaps(const struct sc_record *locks)
{
    struct gaps gaps = {0};
    for (int i = 0; i <= locks->count; i++) {
        struct sc_lock gap = gap_at(locks, locks->key.length, i);
        gaps.count += gap.end > gap.first;
        gaps.pixels += gap.end - gap.first;
    }
    return gaps;
}

/* A mesh cannot skip, so each gap keeps a pixel. */
bool sc_locks_have_room(const struct sc_record *locks, int width)
{
    struct gaps gaps = count_gaps(locks);
    int change = width - locks->key.length;
    return !change || (gaps.count && gaps.pixels + change >= gaps.count);
}

static int cell_at(const struct sc_warp *warp, int source)
{
    int cell = (int)((int64_t)source * warp->grid.columns / (warp->source_width * SC_SUBPIXEL));
    cell = sc_min(cell, warp->grid.columns - 1);
    return cell + (cell + 1 < warp->grid.columns && sc_warp_source(warp, cell + 1) <= source);
}

static int rescale(int value, struct point from, struct point to)
{
    return from.target + (int)((int64_t)(value - from.source) * (to.target - from.target) /
                               (to.source - from.source));
}

static int warped(const struct sc_warp *warp, const int32_t *knots, int source)
{
    int cell = cell_at(warp, source);
    return rescale(source, (struct point){sc_warp_source(warp, cell), knots[cell]},
                   (struct point){sc_warp_source(warp, cell + 1), knots[cell + 1]});
}

static int64_t warped_size(const struct sc_warp *warp, const int32_t *knots, struct sc_lock gap)
{
    return warped(warp, knots, gap.end * SC_SUBPIXEL) -
           warped(warp, knots, gap.first * SC_SUBPIXEL);
}

/* Finds the pixel of the result at which each gap ends. */
static void place_gaps(int32_t *ends, const struct sc_warp *warp, const struct sc_record *locks)
{
    const int32_t *knots = warp->knots + warp->grid.rows / 2 * (warp->grid.columns + 1);
    struct gaps left = count_gaps(locks);
    int room = left.pixels + warp->width - warp->source_width;
    int64_t total = 0, before = 0;
    for (int i = 0; i <= locks->count; i++)
        total += warped_size(warp, knots, gap_at(locks, warp->source_width, i));
    for (int i = 0, used = 0, had = 0; i <= locks->count; i++) {
        struct sc_lock gap = gap_at(locks, warp->source_width, i);
        before += warped_size(warp, knots, gap);
        had += gap.end - gap.first;
        if (gap.end > gap.first) {
            /* An even shift moves subsampled chroma by whole samples too. */
            int wanted = total ? (int)((before * room + total / 2) / total) : 0;
            left.count--;
            used = left.count ? sc_clamp(wanted + ((wanted ^ had) & 1), used + 1, room - left.count)
                              : room;
        }
        ends[i] = gap.end - had + used;
    }
}

/* Walks along the corners of one row's mapping, and gives each pixel edge that it passes. */
struct pen {
    const struct sc_warp *warp;
    struct sc_finish finish;
    int32_t *edges;
    int x;
    struct point at;
};

static void draw_to(struct pen *pen, struct point to)
{
    const struct sc_warp *warp = pen->warp;
    int whole =
        sc_ramped(warp->source_width * SC_SUBPIXEL, warp->width * SC_SUBPIXEL, pen->finish.ramp);
    int64_t ramped = sc_ramped(to.source, to.target, pen->finish.ramp);
    to.target = (int)(ramped * pen->finish.width * SC_SUBPIXEL / whole);
    for (; pen->x < pen->finish.width && pen->x * SC_SUBPIXEL < to.target; pen->x++)
        pen->edges[pen->x] =
            rescale(pen->x * SC_SUBPIXEL, (struct point){pen->at.target, pen->at.source},
                    (struct point){to.target, to.source});
    pen->at = to;
}

/* Draws the warp's shape, fitted between two points. */
static void draw_gap(struct pen *pen, const int32_t *knots, struct point from, struct point to)
{
    const struct sc_warp *warp = pen->warp;
    struct point low = {warped(warp, knots, from.source), from.target};
    struct point high = {warped(warp, knots, to.source), to.target};
    draw_to(pen, from);
    for (int i = cell_at(warp, from.source) + 1;
         high.source > low.source && sc_warp_source(warp, i) < to.source; i++)
        draw_to(pen, (struct point){sc_warp_source(warp, i), rescale(knots[i], low, high)});
    draw_to(pen, to);
}

static void draw_row(struct pen pen, const int32_t *knots, const int32_t *gap_ends, int gaps)
{
    for (int i = 0, shift = 0; i < gaps; i++) {
        struct sc_lock gap = gap_at(pen.finish.locks, pen.warp->source_width, i);
        draw_gap(&pen, knots,
                 (struct point){gap.first * SC_SUBPIXEL, (gap.first + shift) * SC_SUBPIXEL},
                 (struct point){gap.end * SC_SUBPIXEL, gap_ends[i] * SC_SUBPIXEL});
        shift = gap_ends[i] - gap.end;
    }
    pen.edges[pen.finish.width] = pen.warp->source_width * SC_SUBPIXEL;
}

static int make_mesh(struct sc_mesh *mesh, struct sc_buffer *memory, const struct sc_warp *warp,
                     int height, struct sc_finish finish)
{
    int gaps = finish.locks ? finish.locks->count + 1 : 1;
    int32_t *gap_ends = sc_buffer_reserve(memory, gaps * sizeof *gap_ends +
                                                      sc_mesh_size(finish.width, warp->grid.rows));
    if (!gap_ends)
        return SC_ENOMEM;
    *mesh = (struct sc_mesh){
        .source_width = warp->source_width,
        .width = finish.width,
        .height = height,
        .rows = warp->grid.rows,
        .edges = gap_ends + gaps,
    };
    gap_ends[0] = warp->width;
    if (finish.locks)
        place_gaps(gap_ends, warp, finish.locks);
    for (int row = 0; row < mesh->rows; row++)
        draw_row(
            (struct pen){warp, finish, .edges = mesh->edges + (size_t)row * (mesh->width + 1u)},
            warp->knots + row * (warp->grid.columns + 1), gap_ends, gaps);
    return SC_OK;
}

int sc_plan_warp(struct sc_plan *plan, enum sc_axis axis, const struct sc_warp *warp,
                 struct sc_finish finish)
{
    int carved = sc_ramped(warp->source_width, warp->width, finish.ramp);
    bool carves = finish.ramp && warp->width != warp->source_width;
    if (!carves && finish.width == warp->source_width)
        return SC_OK;
    struct sc_step step = {SC_STEP_RESAMPLE, axis, .carved = warp->grid.columns > 1 ? carved : 0};
    if (make_mesh(&step.mesh, sc_step_memory(plan), warp,
                  sc_rows_along(&plan->geometry.shape, axis), finish))
        return sc_no_memory(plan->worker->context);
    sc_add_step(&plan->geometry, step);
    return SC_OK;
}

int sc_plan_scale(struct sc_plan *plan, enum sc_axis axis, int length, struct sc_finish finish)
{
    struct sc_warp even;
    sc_warp_evenly(&even, sc_length_along(&plan->geometry.shape, axis), length);
    return sc_plan_warp(plan, axis, &even, finish);
}
