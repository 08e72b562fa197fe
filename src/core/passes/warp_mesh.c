/* A warp is only as fine as the grid, and a video's lags behind its masks. So locks are pinned
 * here, to the pixel, and each gap between them keeps the shape that the warp gives it. */
#include "core/passes/warp_mesh.h"

/* Positions are sub-pixel. */
struct point {
    int source, target;
};

/* Gap i is what lies before lock i. The first and the last may be empty. */
static struct sc_lock gap_at(const struct sc_record *locks, struct sc_lock window, int i)
{
    const struct sc_lock *list = locks->data;
    return (struct sc_lock){i ? list[i - 1].end : window.first,
                            i < locks->count ? list[i].first : window.end};
}

static struct sc_lock window_of(const struct sc_warp *warp)
{
    return (struct sc_lock){warp->first / SC_SUBPIXEL, (warp->first + warp->span) / SC_SUBPIXEL};
}

struct gaps {
    int count, pixels; /* of those that are not empty */
};

static struct gaps count_gaps(const struct sc_record *locks, struct sc_lock window)
{
    struct gaps gaps = {0};
    for (int i = 0; i <= locks->count; i++) {
        struct sc_lock gap = gap_at(locks, window, i);
        gaps.count += gap.end > gap.first;
        gaps.pixels += gap.end - gap.first;
    }
    return gaps;
}

/* A mesh cannot skip, so each gap keeps a pixel. */
bool sc_locks_have_room_in(const struct sc_record *locks, int first, int end, int width)
{
    struct gaps gaps = count_gaps(locks, (struct sc_lock){first, end});
    int change = width - (end - first);
    return !change || (gaps.count && gaps.pixels + change >= gaps.count);
}

void sc_frame_locks(struct sc_warp *warp, const struct sc_record *locks)
{
    const struct sc_lock *list = locks->data;
    int low = list[0].first, high = list[locks->count - 1].end;
    int span = sc_max(warp->span / SC_SUBPIXEL, high - low);
    int first = (warp->first + SC_SUBPIXEL) / (2 * SC_SUBPIXEL) * 2;
    warp->first =
        sc_clamp(first, high - span, sc_min(low, warp->source_width - span)) * SC_SUBPIXEL;
    warp->span = span * SC_SUBPIXEL;
}

static int cell_at(const struct sc_warp *warp, int source)
{
    int cell = (int)((int64_t)(source - warp->first) * warp->grid.columns / warp->span);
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

bool sc_warp_spares_locks(const struct sc_warp *warp, const struct sc_record *locks)
{
    const int32_t *knots = warp->knots + warp->grid.rows / 2 * (warp->grid.columns + 1);
    const struct sc_lock window = window_of(warp);
    const int first = sc_div_up(warp->first, SC_SUBPIXEL);
    int64_t error = 0;
    for (const struct sc_lock *lock = locks->data, *end = lock + locks->count; lock < end; lock++) {
        const struct sc_lock shown = {sc_max(lock->first, first), sc_min(lock->end, window.end)};
        error += llabs((shown.end > shown.first ? warped_size(warp, knots, shown) : 0) -
                       (int64_t)(lock->end - lock->first) * SC_SUBPIXEL);
    }
    const struct sc_lock *list = locks->data;
    const int outside = sc_max(first - list[0].first, list[locks->count - 1].end - window.end);
    return (error / SC_SUBPIXEL + sc_max(outside, 0)) * SC_BINS <= warp->source_width;
}

/* Finds the pixel of the result at which each gap ends. */
static void place_gaps(int32_t *ends, const struct sc_warp *warp, const struct sc_record *locks)
{
    const int32_t *knots = warp->knots + warp->grid.rows / 2 * (warp->grid.columns + 1);
    struct sc_lock window = window_of(warp);
    struct gaps left = count_gaps(locks, window);
    int room = left.pixels + warp->width - (window.end - window.first);
    int64_t total = 0, before = 0;
    for (int i = 0; i <= locks->count; i++)
        total += warped_size(warp, knots, gap_at(locks, window, i));
    for (int i = 0, used = 0, had = 0; i <= locks->count; i++) {
        struct sc_lock gap = gap_at(locks, window, i);
        before += warped_size(warp, knots, gap);
        had += gap.end - gap.first;
        if (gap.end > gap.first) {
            /* An even shift moves subsampled chroma by whole samples too. */
            int wanted = total ? (int)((before * room + total / 2) / total) : 0;
            left.count--;
            used = left.count ? sc_clamp(wanted + ((wanted ^ had) & 1), used + 1, room - left.count)
                              : room;
        }
        ends[i] = gap.end - window.first - had + used;
    }
}

/* Walks along the corners of one row's mapping, and gives each pixel edge that it passes. */
struct pen {
    const struct sc_warp *warp;
    struct sc_finish finish;
    int before, after; /* what a ramp has not trimmed yet, on each side of the window */
    int whole;         /* the length that the ramp leaves */
    int32_t *edges;
    int x;
    struct point at;
};

static void draw_to(struct pen *pen, struct point to)
{
    int64_t ramped =
        pen->before + sc_ramped(to.source - pen->warp->first, to.target, pen->finish.ramp);
    to.target = (int)(ramped * pen->finish.width * SC_SUBPIXEL / pen->whole);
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
    /* A cell that is crushed to nothing just after a lock would be blended into its last pixel. */
    const int least = sc_min(from.target + 1, to.target);
    draw_to(pen, from);
    for (int i = cell_at(warp, from.source) + 1;
         high.source > low.source && sc_warp_source(warp, i) < to.source; i++)
        draw_to(pen, (struct point){sc_warp_source(warp, i),
                                    sc_max(rescale(knots[i], low, high), least)});
    draw_to(pen, to);
}

static void draw_row(struct pen pen, const int32_t *knots, const int32_t *gap_ends)
{
    const struct sc_warp *warp = pen.warp;
    const struct sc_record *locks = pen.finish.locks;
    struct point end = {warp->first + warp->span, warp->width * SC_SUBPIXEL};
    pen.before = sc_ramped(warp->first, 0, pen.finish.ramp);
    pen.after = sc_ramped(warp->source_width * SC_SUBPIXEL - end.source, 0, pen.finish.ramp);
    pen.whole = pen.before + sc_ramped(warp->span, end.target, pen.finish.ramp) + pen.after;
    pen.at.source = warp->first - pen.before;
    if (!locks)
        draw_gap(&pen, knots, (struct point){warp->first, 0}, end);
    for (int i = 0, shift = -window_of(warp).first; locks && i <= locks->count; i++) {
        struct sc_lock gap = gap_at(locks, window_of(warp), i);
        draw_gap(&pen, knots,
                 (struct point){gap.first * SC_SUBPIXEL, (gap.first + shift) * SC_SUBPIXEL},
                 (struct point){gap.end * SC_SUBPIXEL, gap_ends[i] * SC_SUBPIXEL});
        shift = gap_ends[i] - gap.end;
    }
    if (pen.after)
        draw_to(&pen, (struct point){end.source + pen.after, end.target + pen.after});
    pen.edges[pen.finish.width] = end.source + pen.after;
}

/* Trims off what a straight mesh does not read, so that the backend skips it. Returns true if the
 * mesh is then a plain copy. */
static bool trim(struct sc_geometry *geometry, enum sc_axis axis, struct sc_mesh *mesh)
{
    int32_t *edges = mesh->edges;
    int widest = 0, narrowest = INT32_MAX;
    for (int x = 0; x < mesh->width; x++) {
        widest = sc_max(widest, edges[x + 1] - edges[x]);
        narrowest = sc_min(narrowest, edges[x + 1] - edges[x]);
    }
    int unit = 1 << (axis == SC_AXIS_WIDTH ? geometry->shape.chroma_shift_x
                                           : geometry->shape.chroma_shift_y);
    bool copies =
        widest == SC_SUBPIXEL && narrowest == SC_SUBPIXEL && edges[0] % (unit * SC_SUBPIXEL) == 0;
    int reach = copies ? 0 : 2 * unit * (widest / SC_SUBPIXEL + 2);
    int first = sc_max(edges[0] / SC_SUBPIXEL - reach, 0) / unit * unit;
    mesh->source_width =
        sc_min(edges[mesh->width] / SC_SUBPIXEL + reach, mesh->source_width) - first;
    for (int x = 0; x <= mesh->width; x++)
        edges[x] -= first * SC_SUBPIXEL;
    const struct sc_window window = {sc_length_along(&geometry->shape, axis), mesh->height, first,
                                     mesh->source_width};
    sc_add_step(geometry, (struct sc_step){SC_STEP_TRIM, axis, .window = window});
    return copies;
}

int sc_draft_warp(struct sc_draft *draft, enum sc_axis axis, const struct sc_warp *warp,
                  struct sc_finish finish)
{
    bool trims = warp->span < warp->source_width * SC_SUBPIXEL;
    int carved = sc_ramped(warp->source_width, warp->width, finish.ramp);
    bool carves = finish.ramp && warp->width != warp->source_width;
    if (!carves && finish.width == warp->source_width)
        return SC_OK;
    if (sc_check_growth(draft, axis, finish.width))
        return SC_EINVAL;
    const int rows = warp->grid.rows, gaps = finish.locks ? finish.locks->count + 1 : 1;
    int32_t *gap_ends = sc_buffer_reserve(
        sc_step_memory(draft), gaps * sizeof *gap_ends + sc_mesh_size(finish.width, rows));
    if (!gap_ends)
        return sc_no_memory(draft->worker->context);
    if (finish.locks)
        place_gaps(gap_ends, warp, finish.locks);
    int32_t *edges = gap_ends + gaps;
    for (int row = 0; row < rows; row++)
        draw_row((struct pen){warp, finish, .edges = edges + (size_t)row * (finish.width + 1u)},
                 warp->knots + row * (warp->grid.columns + 1), gap_ends);
    struct sc_step step = {SC_STEP_RESAMPLE, axis, .carved = warp->grid.columns > 1 ? carved : 0};
    step.mesh = (struct sc_mesh){warp->source_width, finish.width,
                                 sc_rows_along(&draft->geometry.shape, axis), rows, .edges = edges};
    if (!trims || !trim(&draft->geometry, axis, &step.mesh))
        sc_add_step(&draft->geometry, step);
    return SC_OK;
}

int sc_draft_scale(struct sc_draft *draft, enum sc_axis axis, int length, struct sc_finish finish)
{
    struct sc_warp even;
    sc_warp_evenly(&even, sc_length_along(&draft->geometry.shape, axis), length);
    return sc_draft_warp(draft, axis, &even, finish);
}
