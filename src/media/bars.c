/* A bar is a run of flat, nearly black lines that ends at a straight edge. Darkness alone is not
 * enough: a night sky, or the backdrop of a moon, is as black, but the picture emerges from it bit
 * by bit. In a picture with transparency, black is paint, and only what is invisible is a bar. */
#include "media/bars.h"

#include "media/convert.h"

/* Levels run from 0 to 255. All but NEARLY_BLACK are relative to the bar's outermost line. */
enum {
    NEARLY_BLACK = 34,  /* a range mix-up lifts black to 16, and two of them to 30 */
    RINGING_LINES = 16, /* the size of a codec's block, which rings beside the picture */
    RINGING_MEAN = 10,  /* the highest mean of a line in that zone */
    RINGING_PEAK = 64,  /* the highest pixel in that zone */
    GRAIN_MEAN = 4,     /* the highest mean further out; more is a star or a logo */
    GRAIN_PEAK = 24,    /* the highest pixel in a grainy bar; a smooth one allows half */
    GRAIN_TINT = 32,    /* the widest spread between red, green and blue */
    LIT = 20,           /* a pixel this far from the bar's level is picture */
    MARK_LENGTH = 4,    /* a logo has at least this many lit pixels in a row */
    MARK_LINES = 3,     /* and at least this many such lines, followed by dark ones */
    EDGE_PERCENT = 30,  /* this much of a line is lit just past a real bar */
    EDGE_LINES = 2,     /* scaling blurs the edge over this many lines */
    SETTLED_LINES = 6,  /* past the edge, a blurred horizon still brightens for this many lines */
    LONE_BAR_PERCENT = 25, /* a larger dark part on one side only is taken for sky */
};

struct border {
    const sc_picture *picture;
    bool by_alpha;
    enum bar_side side;
    int lines, level;
};

struct line_light {
    int mean, peak, tint, lit_percent;
    int solid; /* the highest level that MARK_LENGTH pixels in a row reach */
};

/* Of the line that is `depth` lines in from the side. */
static struct line_light measure_line(const struct border *border, int depth)
{
    const sc_picture *picture = border->picture;
    const bool is_column = border->side == BAR_LEFT || border->side == BAR_RIGHT;
    const int length = is_column ? picture->height : picture->width;
    const int at =
        border->side == BAR_LEFT || border->side == BAR_TOP ? depth : border->lines - 1 - depth;
    const int channels = border->by_alpha || picture->colour == SC_GREY ? 1 : 3;
    struct sc_plane planes[3];
    for (int c = 0; c < channels; c++)
        planes[c] =
            sc_picture_channel(picture, border->by_alpha ? sc_channel_count(picture) - 1 : c);

    int sum = 0, peak = 0, tint = 0, lit = 0, solid = 0, latest[MARK_LENGTH] = {0};
    for (int i = 0; i < length; i++) {
        const int x = is_column ? at : i, y = is_column ? i : at;
        int v[3];
        for (int c = 0; c < channels; c++)
            v[c] = (int)(plane_sample(&planes[c], picture->depth, x, y) >> (picture->depth - 8));
        int level = v[0];
        if (channels == 3 && picture->colour == SC_RGB) {
            level = sc_luma_of((uint8_t)v[0], (uint8_t)v[1], (uint8_t)v[2]);
            tint =
                sc_max(tint, sc_max(abs(v[0] - v[1]), sc_max(abs(v[1] - v[2]), abs(v[2] - v[0]))));
        } else if (channels == 3) {
            tint = sc_max(tint, 2 * sc_max(abs(v[1] - 128), abs(v[2] - 128)));
        }
        if (border->by_alpha)
            level = level ? UINT8_MAX : 0;
        else if (picture->flags & SC_LIMITED_RANGE)
            level = level > 16 ? (level - 16) * 255 / 219 : 0;
        const bool is_blacker = level + RINGING_MEAN < border->level;
        level = abs(level - border->level);
        sum += level;
        peak = sc_max(peak, level);
        lit += level >= LIT || is_blacker;
        latest[i % MARK_LENGTH] = level;
        for (int k = 0; k < MARK_LENGTH; k++)
            level = sc_min(level, latest[k]);
        solid = sc_max(solid, level);
    }
    return (struct line_light){sum / length, peak, tint, lit * 100 / length, solid};
}

/* Looks no further than `limit`. */
static int count_flat_lines(const struct border *border, int limit)
{
    const struct line_light outermost = measure_line(border, 0);
    if (border->level > NEARLY_BLACK || outermost.tint > GRAIN_TINT)
        return 0;
    const int grain_peak = outermost.mean ? GRAIN_PEAK : GRAIN_PEAK / 2;
    int first_speck = limit, depth = 0, mark_lines = 0;
    for (; depth < limit && depth <= first_speck + RINGING_LINES; depth++) {
        const struct line_light light = measure_line(border, depth);
        if (light.mean > RINGING_MEAN || light.peak > RINGING_PEAK ||
            light.lit_percent >= EDGE_PERCENT)
            return depth;
        /* Ringing continues up to the picture, so lit lines followed by dark ones are a logo. */
        if (mark_lines >= MARK_LINES && light.solid < LIT / 2)
            return first_speck;
        mark_lines = light.solid < LIT / 2 ? 0 : mark_lines + (light.solid > GRAIN_PEAK);
        if (light.mean > GRAIN_MEAN || light.peak > grain_peak || light.tint > GRAIN_TINT)
            first_speck = sc_min(first_speck, depth);
    }
    return first_speck;
}

static bool has_edge_at(const struct border *border, int depth)
{
    const int last = border->lines - 1;
    const int black = measure_line(border, sc_max(depth - EDGE_LINES, 0)).mean;
    const int whole_step = measure_line(border, sc_min(depth + SETTLED_LINES, last)).mean - black;
    for (int line = depth; line < depth + EDGE_LINES && line <= last; line++) {
        const struct line_light light = measure_line(border, line);
        const int step = light.mean - black;
        if (light.lit_percent >= EDGE_PERCENT && step >= RINGING_MEAN && 2 * step >= whole_step)
            return true;
    }
    return false;
}

void bars_examine(struct bars *bars, const sc_picture *picture)
{
    const bool by_alpha = !sc_picture_is_opaque(picture);
    for (int side = 0; side < BAR_SIDES; side++) {
        struct bar *bar = &bars->of[side];
        if (bars->has_begun && !bar->depth)
            continue;
        const int lines = side == BAR_LEFT || side == BAR_RIGHT ? picture->width : picture->height;
        struct border border = {picture, by_alpha, side, lines, .level = 0};
        border.level = measure_line(&border, 0).mean;
        bar->lightest = sc_max(bar->lightest, border.level);

        const int before = bars->has_begun ? bar->depth : lines;
        const int depth = count_flat_lines(&border, sc_min(before + RINGING_LINES + 1, lines));
        bar->depth = sc_min(before, depth);
        /* Ringing narrows a bar in some frames. Light further out means the edge was false. */
        if (bar->edge - bar->depth > RINGING_LINES)
            bar->edge = bar->level = 0;
        if (depth && depth < lines && depth - bar->depth <= RINGING_LINES &&
            has_edge_at(&border, depth)) {
            bar->edge = bar->edge ? sc_min(bar->edge, depth) : depth;
            bar->level = sc_max(bar->level, border.level);
        }
    }
    bars->has_begun = true;
}

bool bars_are_ruled_out(const struct bars *bars)
{
    for (int side = 0; side < BAR_SIDES; side++)
        if (!bars->has_begun || bars->of[side].depth)
            return false;
    return true;
}

/* A side that was ever lighter than the bar's level is a dark scene, not a bar. */
static int bar_depth(const struct bar *bar, const struct bar *opposite, int lines)
{
    if (bar->lightest > (bar->edge ? bar : opposite)->level + GRAIN_MEAN)
        return 0;
    if (bar->edge)
        return opposite->depth || bar->depth * 100 <= lines * LONE_BAR_PERCENT ? bar->depth : 0;
    /* Bars come in pairs, and the picture may be dark where one ends. So a side with no edge is a
     * bar if the opposite side has an edge at that depth. */
    const bool is_vouched_for = opposite->edge && bar->depth + EDGE_LINES >= opposite->edge;
    return is_vouched_for ? sc_min(bar->depth, opposite->depth) : 0;
}

static void trim_axis(int *start, int *length, const struct bar *near, const struct bar *far)
{
    const int first = bar_depth(near, far, *length), last = bar_depth(far, near, *length);
    if (first + last < *length) {
        *start = first;
        *length -= first + last;
    }
}

struct pixel_rect bars_content(const struct bars *bars, int width, int height)
{
    struct pixel_rect content = {0, 0, width, height};
    trim_axis(&content.x, &content.width, &bars->of[BAR_LEFT], &bars->of[BAR_RIGHT]);
    trim_axis(&content.y, &content.height, &bars->of[BAR_TOP], &bars->of[BAR_BOTTOM]);
    return content;
}
