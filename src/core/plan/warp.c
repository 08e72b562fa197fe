#include "core/plan/warp.h"

void sc_warp_evenly(struct sc_warp *warp, int source_width, int width)
{
    warp->source_width = source_width;
    warp->width = width;
    warp->first = 0;
    warp->span = source_width * SC_SUBPIXEL;
    warp->grid = (struct sc_grid){1, 1};
    warp->knots[0] = 0;
    warp->knots[1] = width * SC_SUBPIXEL;
}

void sc_warp_share_out(const struct sc_warp *warp, int32_t *knots, const int32_t *losses,
                       int carved)
{
    int columns = warp->grid.columns, left = warp->span - carved;
    int64_t total = 0, before = 0;
    for (int i = 0; i < columns; i++)
        total += losses[i];
    knots[0] = 0;
    for (int i = 1; i <= columns; i++) {
        before += losses[i - 1];
        int64_t lost = total ? before * carved / total : sc_part_start(i, columns, carved);
        int64_t knot =
            (sc_warp_source(warp, i) - warp->first - lost) * warp->width * SC_SUBPIXEL / left;
        knots[i] = sc_clamp((int)knot, knots[i - 1], warp->width * SC_SUBPIXEL);
    }
}

static int shift_at(const struct sc_warp *warp, int index)
{
    return sc_warp_source(warp, index) - warp->first - warp->knots[index];
}

void sc_warp_snap(struct sc_warp *warp)
{
    int32_t *knots = warp->knots;
    int last = warp->grid.columns;
    /* Knots up to `settled` have moved, and that one was at `settled_from`. */
    for (int first = 1, settled = 0, settled_from = 0, end; first <= last; first = end + 1) {
        int shift = shift_at(warp, first);
        for (end = first; end < last && shift_at(warp, end + 1) == shift;)
            end++;
        int nudge = ((shift + SC_SUBPIXEL / 2) & (SC_SUBPIXEL - 1)) - SC_SUBPIXEL / 2;
        bool has_room = knots[first] - settled_from > 2 * SC_SUBPIXEL &&
                        knots[last] - knots[end] > 2 * SC_SUBPIXEL;
        if (shift && end < last && (end == first || !has_room))
            continue;
        /* The squeezed stretch before this one takes up the difference. */
        int from_span = sc_max(knots[first] - settled_from, 1);
        int to_span = knots[first] + nudge - knots[settled];
        for (int i = settled + 1; i < first; i++)
            knots[i] =
                knots[settled] + (int)((int64_t)(knots[i] - settled_from) * to_span / from_span);
        settled_from = knots[end];
        for (settled = first; settled <= end; settled++)
            knots[settled] += nudge;
        settled = end;
    }
}
