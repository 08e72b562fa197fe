#include "core/analyse/borders.h"

/* Levels of 255. */
enum {
    BRIGHTEST_BAR = 24,
    PLAIN_STEP = 4,    /* between pixels that are a few apart, on plain ground */
    PLAIN_RANGE = 80,  /* along a whole side, as a studio's backdrop fades */
    CONTENT_STEP = 12, /* at an outline, but not in a soft shadow */
};

#define THICKEST_FRAME 3 /* pixels */

static int length_along(const struct sc_plane *plane, enum sc_axis axis)
{
    return axis == SC_AXIS_WIDTH ? plane->width : plane->height;
}

/* The pixel `depth` in from the first or the last edge of an axis. */
static int inside(const struct sc_plane *plane, enum sc_axis axis, int end, int depth, int row)
{
    const int last = length_along(plane, axis) - 1;
    return *sc_pixel_along(plane, axis, sc_clamp(end ? last - depth : depth, 0, last), row);
}

static bool is_plain(const struct sc_plane *plane, enum sc_axis axis, int end, int depth)
{
    enum { REACH = 3 };
    const int rows = length_along(plane, sc_other_axis(axis));
    int rough = 0, low = 255, high = 0;
    for (int row = depth; row < rows - depth; row++) {
        const int value = inside(plane, axis, end, depth + 1, row);
        rough += abs(value - inside(plane, axis, end, depth + 1, sc_max(row - REACH, depth))) >
                     PLAIN_STEP ||
                 abs(value - inside(plane, axis, end, depth, row)) > 2 * PLAIN_STEP;
        low = sc_min(low, value);
        high = sc_max(high, value);
    }
    return 25 * rough <= rows && high - low <= PLAIN_RANGE;
}

static bool is_side_plain(const struct sc_small_picture *picture, enum sc_axis axis, int end,
                          int depth)
{
    for (int c = 0; c < 2 && picture->chroma[c].data; c++)
        if (!is_plain(&picture->chroma[c], axis, end, depth))
            return false;
    return is_plain(&picture->luma, axis, end, depth);
}

int sc_count_lit(const struct sc_plane *luma, enum sc_axis axis, int end, int depth, int brightest)
{
    int lit = 0;
    for (int row = 0; row < length_along(luma, sc_other_axis(axis)); row++)
        lit += inside(luma, axis, end, depth, row) > brightest;
    return lit;
}

/* A black bar ends in a straight edge, unlike an object on a black background. The line that is
 * partly bar counts as bar. */
static float bar_share(const struct sc_plane *luma, enum sc_axis axis, int end)
{
    const int length = length_along(luma, axis), rows = length_along(luma, sc_other_axis(axis));
    int depth = 0;
    while (2 * depth < length && !sc_count_lit(luma, axis, end, depth, BRIGHTEST_BAR))
        depth++;
    const bool is_bar = depth > 1 && 5 * depth < 2 * length &&
                        5 * sc_count_lit(luma, axis, end, depth + 1, BRIGHTEST_BAR) > 3 * rows;
    return is_bar ? (float)(depth + 1) / (float)length : 0;
}

/* Finds the borders of the picture without its outer `frame` pixels. */
static struct sc_borders borders_within(const struct sc_small_picture *picture, int frame)
{
    struct sc_borders borders;
    struct sc_area area;
    for (enum sc_axis axis = SC_AXIS_WIDTH; axis <= SC_AXIS_HEIGHT; axis++)
        for (int end = 0; end < 2; end++) {
            const float bar = frame ? 0 : bar_share(&picture->luma, axis, end);
            /* The frame is trimmed twice as deep, so that no scaling filter reads from it. */
            const float inset = bar + 2 * (float)frame / (float)length_along(&picture->luma, axis);
            area.at[end][axis] = end ? 1 - inset : inset;
            borders.is_plain[end][axis] = bar == 0 && is_side_plain(picture, axis, end, frame);
        }
    borders.picture = sc_edges_of(area);
    return borders;
}

/* A logo or a cover may have a thin frame round its plain ground, which is left out as a bar is. */
struct sc_borders sc_find_borders(const struct sc_small_picture *picture)
{
    const struct sc_borders whole = borders_within(picture, 0);
    if (sc_is_on_plain_ground(&whole) ||
        sc_min(picture->luma.width, picture->luma.height) < 16 * THICKEST_FRAME)
        return whole;
    const struct sc_borders framed = borders_within(picture, THICKEST_FRAME);
    const bool has_bars = sc_size_of(sc_area_of(whole.picture)) < 1;
    return sc_is_on_plain_ground(&framed) && !has_bars ? framed : whole;
}

static struct sc_area outlined_area(const struct sc_plane *plane, int inset)
{
    int low[2] = {plane->width, plane->height}, high[2] = {0};
    for (int y = inset; y < plane->height - inset; y++) {
        const uint8_t *row = sc_plane_row(plane, y), *above = row - plane->stride,
                      *below = row + plane->stride;
        uint8_t steps[SC_MAX_CELLS_ALONG * SC_CELL_PIXELS];
        for (int x = inset; x < plane->width - inset; x++)
            steps[x] =
                sc_max(abs(row[x + 1] - row[x - 1]), abs(below[x] - above[x])) > CONTENT_STEP;
        int first = inset, end = plane->width - inset;
        while (first < end && !steps[first])
            first++;
        while (first < end && !steps[end - 1])
            end--;
        if (first < end) {
            low[0] = sc_min(low[0], first);
            high[0] = sc_max(high[0], end);
            low[1] = sc_min(low[1], y);
            high[1] = y + 1;
        }
    }
    const float width = (float)plane->width, height = (float)plane->height;
    return (struct sc_area){{{(float)low[0] / width, (float)low[1] / height},
                             {(float)high[0] / width, (float)high[1] / height}}};
}

struct sc_area sc_find_content(const struct sc_small_picture *picture,
                               const struct sc_borders *borders)
{
    struct sc_area content = {0};
    if (!sc_is_on_plain_ground(borders))
        return content;
    const int frame = borders->picture.at[0][0] ? THICKEST_FRAME : 0;
    for (int c = 0; c < 2 && picture->chroma[c].data; c++)
        content = sc_hull(content, outlined_area(&picture->chroma[c], frame + 2));
    return sc_hull(content, outlined_area(&picture->luma, frame + 2));
}

struct sc_area sc_find_cut_out(const struct sc_plane *alpha)
{
    const float across = 1 / (float)alpha->width, down = 1 / (float)alpha->height;
    struct sc_area area = {0};
    int clear = 0;
    for (int y = 0; y < alpha->height; y++)
        for (int x = 0; x < alpha->width; x++)
            if (sc_plane_row(alpha, y)[x])
                area = sc_hull(area, sc_cell_area(x, y, across, down));
            else
                clear++;
    return 4 * clear > alpha->width * alpha->height ? area : (struct sc_area){0};
}
