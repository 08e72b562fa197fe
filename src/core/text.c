/* A line of writing is a level band of sharp upright strokes, with hardly any just above and just
 * below it. Foliage and gravel have strokes too, but no such clear margins. */
#include "core/text.h"

#include <string.h>

/* The shortest run that counts, in cells: a word or two. */
#define WORD_CELLS 6
#define TALLEST_LINE (6 * SC_CELL_PIXELS)
/* Mean ink, of 255, in a row of a line. */
#define INKED 24
/* How many times less ink than the line its margins have. */
#define MARGIN_RATIO 8

/* Whether the ink runs along the band, allowing for a space, rather than standing in a post. */
static bool is_spread(const struct sc_plane *ink, int x, int top, int bottom)
{
    int inked = 0;
    for (int column = x; column < x + WORD_CELLS; column++) {
        int sum = 0;
        for (int y = top; y < bottom; y++)
            sum += sc_plane_row(ink, y)[column];
        inked += sum >= (bottom - top) * INKED / 2;
    }
    return inked >= WORD_CELLS - 1;
}

static void claim_word(struct sc_sketch *sketch, int x, int top, int bottom)
{
    struct sc_grid grid = sketch->grid;
    int left = sc_max(x - 1, 0), right = sc_min(x + WORD_CELLS + 1, grid.columns);
    for (int y = top / SC_CELL_PIXELS; y < sc_div_up(bottom, SC_CELL_PIXELS); y++)
        memset(sketch->claim + y * grid.columns + left, SC_CLAIM_EQUAL, (size_t)(right - left));
}

/* The least ink in the two rows from `y` on, of which one may hold the ends of strokes. */
static int margin_ink(const int *profile, int y, int height)
{
    return sc_min(profile[sc_clamp(y, 0, height - 1)], profile[sc_clamp(y + 1, 0, height - 1)]);
}

static void claim_words_at(struct sc_sketch *sketch, const struct sc_plane *ink, int x,
                           const int *profile)
{
    for (int top = 0, bottom; top < ink->height; top = bottom + 1) {
        int sum = 0;
        for (bottom = top; bottom < ink->height && profile[bottom] >= INKED * WORD_CELLS; bottom++)
            sum += profile[bottom];
        int height = bottom - top;
        if (height < 2 || height > TALLEST_LINE)
            continue;
        int margin = sc_max(margin_ink(profile, top - 2, ink->height),
                            margin_ink(profile, bottom, ink->height));
        if (margin * MARGIN_RATIO * height <= sum && is_spread(ink, x, top, bottom))
            claim_word(sketch, x, top, bottom);
    }
}

void sc_claim_text(struct sc_sketch *sketch, const struct sc_plane *ink)
{
    int profile[SC_MOST_CELLS_ALONG * SC_CELL_PIXELS] = {0};
    for (int x = 0; x < ink->width; x++) {
        for (int y = 0; y < ink->height; y++) {
            const uint8_t *row = sc_plane_row(ink, y);
            profile[y] += row[x] - (x >= WORD_CELLS ? row[x - WORD_CELLS] : 0);
        }
        if (x >= WORD_CELLS - 1)
            claim_words_at(sketch, ink, x - (WORD_CELLS - 1), profile);
    }
}
