/* A line of writing is a level band of sharp upright strokes, with hardly any just above and just
 * below it. Foliage and gravel have strokes too, but no such clear margins for any length. */
#include "core/analyse/text.h"

/* The shortest runs that count, in cells. A label must be bolder than a phrase, and a single word
 * is believed only on a page. */
#define PHRASE_CELLS 10
#define LABEL_CELLS 6
#define WORD_CELLS 3
/* On a page, phrases cover at least one cell in so many. */
#define PAGE_SHARE 6
#define SPACE_CELLS 2
#define LINE_ENDS 4   /* cells beyond a line, where faint letters may be and the squeeze fades in */
#define STROKE_ENDS 3 /* rows above and below a line that hold too little ink to be seen */
#define LOWEST_LINE 3
#define TALLEST_LINE (6 * SC_CELL_PIXELS)
/* The least mean ink, of 255, in each row of a line. A phrase as a whole has twice this. */
#define INKED 20
/* How many times less ink than the line its margins have. */
#define MARGIN_RATIO 12

/* The most by which the luma above a line may differ from that below, on average. */
#define SAME_GROUND 40
/* In the miniature, than the ground. */
#define ROUGHER 5

struct page {
    struct sc_analysis *analysis;
    const struct sc_plane *ink, *miniature;
};

/* Rows top <= y < bottom of the ink. */
struct band {
    int top, bottom;
};

static bool is_inked(const struct sc_plane *ink, struct band band, int x)
{
    int sum = 0;
    for (int y = band.top; y < band.bottom; y++)
        sum += sc_plane_row(ink, y)[x];
    return sum >= (band.bottom - band.top) * INKED / 2;
}

/* The last column of a line in one direction, going on across spaces. */
static int end_of_line(const struct sc_plane *ink, struct band band, int x, int step)
{
    for (int next = x; next >= 0 && next < ink->width && (next - x) * step <= SPACE_CELLS + 1;
         next += step)
        if (is_inked(ink, band, next))
            x = next;
    return x;
}

static int roughness(const uint8_t *row, int first, int end)
{
    int sum = 0;
    for (int i = first + 1; i < end; i++)
        sum += abs(row[i] - row[i - 1]);
    return sum;
}

/* A skyline has strokes and clear margins too, but it parts two different things. The margins of a
 * band of gravel or netting are only a little too faint to be ink. */
static bool stands_on_one_ground(const struct sc_plane *luma, struct band band, int x, int length)
{
    const uint8_t *above = sc_plane_row(luma, sc_max(band.top - STROKE_ENDS, 0));
    const uint8_t *below =
        sc_plane_row(luma, sc_min(band.bottom + STROKE_ENDS - 1, luma->height - 1));
    int first = x * SC_CELL_PIXELS, end = first + length * SC_CELL_PIXELS, difference = 0,
        strokes = 0;
    for (int i = first; i < end; i++)
        difference += abs(above[i] - below[i]);
    for (int y = band.top; y < band.bottom; y++)
        strokes += roughness(sc_plane_row(luma, y), first, end);
    int ground = (roughness(above, first, end) + roughness(below, first, end)) / 2;
    return difference <= SAME_GROUND * (end - first) &&
           strokes >= ROUGHER * ground * (band.bottom - band.top);
}

static void mark_line(const struct page *page, struct band band, int x, int length)
{
    struct sc_analysis *analysis = page->analysis;
    const struct sc_plane *ink = page->ink;
    int inked = 0, columns = analysis->grid.columns;
    for (int i = x; i < x + length; i++)
        inked += is_inked(ink, band, i);
    if (inked < length - 1) /* a post, not a line */
        return;
    int first = end_of_line(ink, band, x, -1), last = end_of_line(ink, band, x + length - 1, 1);
    int bottom = sc_min(sc_div_up(band.bottom + STROKE_ENDS, SC_CELL_PIXELS), analysis->grid.rows);
    for (int y = sc_max(band.top - STROKE_ENDS, 0) / SC_CELL_PIXELS; y < bottom; y++)
        for (int i = sc_max(first - LINE_ENDS, 0); i <= sc_min(last + LINE_ENDS, columns - 1);
             i++) {
            uint8_t *constraint = &analysis->constraint[y * columns + i];
            *constraint = (uint8_t)sc_max(*constraint, i >= first - 1 && i <= last + 1
                                                           ? SC_CONSTRAINT_TEXT
                                                           : SC_CONSTRAINT_OUTLINE);
        }
}

/* The least ink in the two rows from `y` on, of which one may hold the ends of strokes. */
static int margin_ink(const int *profile, int y, int height)
{
    return sc_min(profile[sc_clamp(y, 0, height - 1)], profile[sc_clamp(y + 1, 0, height - 1)]);
}

/* `profile` sums each row's ink over `length` columns from `x`. */
static void mark_lines_at(const struct page *page, const int *profile, int x, int length,
                          int least_mean)
{
    const struct sc_plane *ink = page->ink;
    for (int top = 0, bottom; top < ink->height; top = bottom + 1) {
        int sum = 0;
        for (bottom = top; bottom < ink->height && profile[bottom] >= least_mean / 2; bottom++)
            sum += profile[bottom];
        int height = bottom - top;
        if (height < LOWEST_LINE || height > TALLEST_LINE || sum < least_mean * height)
            continue;
        struct band band = {top, bottom};
        int margin = sc_max(margin_ink(profile, top - 2, ink->height),
                            margin_ink(profile, bottom, ink->height));
        if (margin * MARGIN_RATIO * height <= sum &&
            stands_on_one_ground(page->miniature, band, x, length))
            mark_line(page, band, x, length);
    }
}

static void mark_runs(const struct page *page, int length, int least_ink)
{
    const struct sc_plane *ink = page->ink;
    int profile[SC_MAX_CELLS_ALONG * SC_CELL_PIXELS] = {0};
    for (int x = 0; x < ink->width; x++) {
        for (int y = 0; y < ink->height; y++) {
            const uint8_t *row = sc_plane_row(ink, y);
            profile[y] += row[x] - (x >= length ? row[x - length] : 0);
        }
        if (x >= length - 1)
            mark_lines_at(page, profile, x - (length - 1), length, least_ink * length);
    }
}

bool sc_mark_text(struct sc_analysis *analysis, const struct sc_plane *ink,
                  const struct sc_plane *miniature)
{
    const struct page page = {analysis, ink, miniature};
    mark_runs(&page, PHRASE_CELLS, 2 * INKED);
    mark_runs(&page, LABEL_CELLS, 3 * INKED);
    int constrained = 0;
    for (int i = 0; i < sc_cell_count(analysis->grid); i++)
        constrained += analysis->constraint[i] == SC_CONSTRAINT_TEXT;
    if (constrained * PAGE_SHARE < sc_cell_count(analysis->grid))
        return false;
    mark_runs(&page, WORD_CELLS, INKED);
    return true;
}
