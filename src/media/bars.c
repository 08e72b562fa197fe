/* A bar is a run of flat black lines that ends at a straight edge. Darkness alone is not enough: a
 * night sky, or the backdrop of a moon, is as black, but the picture emerges from it bit by bit. */
#include "media/bars.h"

/* Levels are of 255. */
enum {
    BLACK_MEAN = 10,       /* the most that a bar's line averages, with the ringing of a codec */
    BLACK_PEAK = 64,       /* and the most that any of its pixels reaches */
    RINGING_LINES = 16,    /* next to the picture: a codec's block */
    FAR_PEAK = 24,         /* further away only grain is left, and anything brighter is a star */
    LIT = 20,              /* from here a pixel counts as picture */
    EDGE_PERCENT = 30,     /* of a line is lit just past a real bar */
    EDGE_LINES = 2,        /* scaling blurs the edge over this many */
    SETTLED_LINES = 6,     /* in from there; a horizon that is out of focus is still brightening */
    LONE_BAR_PERCENT = 25, /* of the picture; more black on one side alone is a sky */
};

struct line_light {
    int mean, peak, lit_percent;
};

static uint8_t component_at(const sc_picture *picture, int channel, int x, int y)
{
    const struct sc_plane plane = sc_picture_channel(picture, channel);
    const uint8_t *sample = sc_pixel_along(&plane, SC_AXIS_WIDTH, x, y);
    return (uint8_t)(sc_sample_at(sample, picture->depth > 8) >> (picture->depth - 8));
}

static int level_at(const sc_picture *picture, int x, int y)
{
    int level = component_at(picture, 0, x, y);
    if (picture->colour == SC_RGB)
        level = sc_luma_of((uint8_t)level, component_at(picture, 1, x, y),
                           component_at(picture, 2, x, y));
    if (picture->flags & SC_LIMITED_RANGE)
        level = level > 16 ? (level - 16) * 255 / 219 : 0;
    return level;
}

static bool is_upright_bar(enum bar_side side)
{
    return side == BAR_LEFT || side == BAR_RIGHT;
}

static int lines_from(const sc_picture *picture, enum bar_side side)
{
    return is_upright_bar(side) ? picture->width : picture->height;
}

/* Of the line that is `depth` lines in from a side. */
static struct line_light measure_line(const sc_picture *picture, enum bar_side side, int depth)
{
    const bool is_column = is_upright_bar(side);
    const int length = is_column ? picture->height : picture->width;
    const int at =
        side == BAR_LEFT || side == BAR_TOP ? depth : lines_from(picture, side) - 1 - depth;
    int sum = 0, peak = 0, lit = 0;
    for (int i = 0; i < length; i++) {
        const int level = is_column ? level_at(picture, at, i) : level_at(picture, i, at);
        sum += level;
        peak = level > peak ? level : peak;
        lit += level >= LIT;
    }
    return (struct line_light){sum / length, peak, lit * 100 / length};
}

static int count_black_lines(const sc_picture *picture, enum bar_side side)
{
    const int lines = lines_from(picture, side);
    int first_speck = lines, depth = 0;
    for (; depth < lines; depth++) {
        const struct line_light light = measure_line(picture, side, depth);
        if (light.mean > BLACK_MEAN || light.peak > BLACK_PEAK || light.lit_percent >= EDGE_PERCENT)
            break;
        if (light.peak > FAR_PEAK && depth < first_speck)
            first_speck = depth;
    }
    return first_speck + RINGING_LINES < depth ? first_speck : depth;
}

static bool has_edge_at(const sc_picture *picture, enum bar_side side, int depth)
{
    const int last = lines_from(picture, side) - 1;
    const int outside = depth > EDGE_LINES ? depth - EDGE_LINES : 0;
    const int inside = depth + SETTLED_LINES < last ? depth + SETTLED_LINES : last;
    const int black = measure_line(picture, side, outside).mean;
    const int whole_step = measure_line(picture, side, inside).mean - black;
    for (int line = depth; line < depth + EDGE_LINES && line <= last; line++) {
        const struct line_light light = measure_line(picture, side, line);
        const int step = light.mean - black;
        if (light.lit_percent >= EDGE_PERCENT && step >= BLACK_MEAN && 2 * step >= whole_step)
            return true;
    }
    return false;
}

void bars_examine(struct bars *bars, const sc_picture *picture)
{
    int depth[BAR_SIDES];
    for (int side = 0; side < BAR_SIDES; side++)
        depth[side] = count_black_lines(picture, side);
    if (depth[BAR_LEFT] + depth[BAR_RIGHT] >= picture->width ||
        depth[BAR_TOP] + depth[BAR_BOTTOM] >= picture->height)
        return;

    for (int side = 0; side < BAR_SIDES; side++) {
        if (!bars->has_seen_content || depth[side] < bars->depth[side]) {
            /* Noise moves the end of a bar by a line or two between frames. */
            bars->has_edge[side] &= bars->depth[side] - depth[side] <= EDGE_LINES;
            bars->depth[side] = depth[side];
        }
        if (depth[side] - bars->depth[side] <= EDGE_LINES)
            bars->has_edge[side] |= has_edge_at(picture, side, depth[side]);
    }
    bars->has_seen_content = true;
}

/* Bars come in pairs, so one with an edge vouches for as much of the other: the picture may well be
 * dark where that one ends. */
static int bar_depth(const struct bars *bars, enum bar_side side, enum bar_side opposite, int lines)
{
    if (bars->has_edge[side])
        return bars->depth[opposite] || bars->depth[side] * 100 <= lines * LONE_BAR_PERCENT
                   ? bars->depth[side]
                   : 0;
    if (!bars->has_edge[opposite] || bars->depth[side] + EDGE_LINES < bars->depth[opposite])
        return 0;
    return bars->depth[side] < bars->depth[opposite] ? bars->depth[side] : bars->depth[opposite];
}

struct pixel_rect bars_content(const struct bars *bars, int width, int height)
{
    const int left = bar_depth(bars, BAR_LEFT, BAR_RIGHT, width),
              top = bar_depth(bars, BAR_TOP, BAR_BOTTOM, height);
    return (struct pixel_rect){left, top,
                               width - left - bar_depth(bars, BAR_RIGHT, BAR_LEFT, width),
                               height - top - bar_depth(bars, BAR_BOTTOM, BAR_TOP, height)};
}
