#include "core/plan/cost.h"

#include <math.h>

#include "core/plan/weights.h"

const struct sc_weights sc_weights = {
    .kinds =
        {
            [SC_THING_SUBJECT] = {2, 20, 0.5f, 0.05f, 0.3f, 0.02f, 0.84f},
            [SC_THING_LONE] = {0.25f, 30, 1, 0.1f, 0.5f, 0.1f, 0.84f},
            [SC_THING_TEXT] = {1, 200, 0.1f, 2, 3, 0.15f, 0.3f},
            [SC_THING_FACE] = {0.2f, 30, 3, 1, 6, 1, 0.9f},
            [SC_THING_PROTECTED] = {100, 1, 1, 0, 1, 1, 1},
        },
    .doubtful = 0.8f,
    .scene = 1.12f,
    .crush = 0.12f,
    .kink = 0.02f,
    .shear = 1,
    .bend = 0.25f,
    .pull = 0.45f,
    .visible = 0.205f,
    .streaky = 0.33f,
    .streaks = 7,
    .doubt = 2.5f,
    .halo = 0.03f,
    .halo_fade = 0.77f,
    .unnoticed = 0.19f,
    .central = 0.5f,
    .top = 0.8f,
    .head = 20,
    .certain = 0.7f,
};

/* People miss a change of a sixteenth, and begin to see an eighth. So the cost is cubic, until the
 * thing is as good as lost. */
SC_INLINE float deformation(float change)
{
    float t = change * (1 / sc_weights.visible);
    float within = sc_minf(t, 1), beyond = t - within;
    return change * 0.02f + within * within * within + beyond * (3 + beyond / 4);
}

/* What may be nothing is spared only from a change that would be noticed. */
SC_INLINE float risk(float change)
{
    return sc_clampf((change - sc_weights.unnoticed) * 10, 0, 1) + change * change / 4;
}

SC_INLINE float change_of(float scale)
{
    return 1 - sc_minf(scale, 1 / scale);
}

SC_INLINE float crush(float scale)
{
    float streaks = sc_maxf(sc_weights.streaky - scale, 0) * (1 / sc_weights.streaky);
    return (1 - scale) * (1 - scale) + sc_weights.streaks * streaks;
}

/* Streaks show no more of a scene than trimming does, so they are only worth it to close a gap. */
SC_INLINE float forfeit(float scale)
{
    return sc_clampf((sc_weights.streaky - scale) * 16, 0, 1);
}

SC_INLINE float loss(const struct sc_columns *columns, int x)
{
    return columns->value[x] + sc_weights.scene / SC_BINS;
}

float sc_column_loss(const struct sc_columns *columns, int x)
{
    return loss(columns, x);
}

SC_INLINE float strain(const struct sc_columns *columns, int x, float scale)
{
    return columns->stiffness[x] * deformation(change_of(scale)) +
           columns->doubt[x] * risk(change_of(scale)) + columns->detail[x] * crush(scale) +
           columns->scene[x] * forfeit(scale);
}

float sc_column_strain(const struct sc_columns *columns, int x, float scale)
{
    return strain(columns, x, scale);
}

float sc_straight_cost(const struct sc_columns *columns, const float *edges, float first, float end,
                       float length)
{
    float costs[SC_BINS], scales[SC_BINS], shares[SC_BINS];
    for (int x = 0; x < SC_BINS; x++) {
        float shown =
            sc_maxf(sc_minf(end * SC_BINS, (float)x + 1) - sc_maxf(first * SC_BINS, (float)x), 0);
        float width = sc_minf(edges[x + 1], length) - sc_maxf(edges[x], 0);
        shares[x] = shown < 0.01f ? 0 : shown;
        scales[x] = sc_maxf(width * SC_BINS / sc_maxf(shown, 0.01f), 0.01f);
        costs[x] =
            (1 - shown) * loss(columns, x) +
            shares[x] * (strain(columns, x, scales[x]) +
                         sc_column_drift(columns, x, (edges[x] + edges[x + 1]) / 2 / length));
    }
    for (int x = 1; x < SC_BINS; x++) {
        float kink = columns->kink[x] * fabsf(scales[x] - scales[x - 1]);
        costs[x] += shares[x] * shares[x - 1] > 0 ? kink : 0;
    }
    for (int half = SC_BINS / 2; half; half /= 2)
        for (int x = 0; x < half; x++)
            costs[x] += costs[x + half];
    return costs[0] + sc_edge_cost(columns, first) + sc_edge_cost(columns, end);
}

float sc_edge_cost(const struct sc_columns *columns, float position)
{
    float at = sc_clampf(position, 0, 1) * SC_BINS;
    int x = sc_min((int)at, SC_BINS - 1);
    return columns->cut[x] + (columns->cut[x + 1] - columns->cut[x]) * (at - (float)x);
}

bool sc_cuts_visibly(float severed)
{
    return severed > sc_weights.kinds[SC_THING_SUBJECT].value / 4;
}

bool sc_deforms_visibly(float distortion)
{
    return distortion > 0.75f * sc_weights.visible;
}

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

/* The cost of moving a point of a line sideways, from its chord. A level line slides along itself.
 */
float sc_bend_weight(const struct sc_cost_map *map, const struct sc_line_ends *line)
{
    float across = (line->x[1] - line->x[0]) * map->aspect, down = line->y[1] - line->y[0];
    return sc_weights.bend * 100 * map->aspect * fabsf(down) /
           sc_maxf(sqrtf(across * across + down * down), 1e-3f);
}

static float price_line(const struct sc_cost_map *map, const struct sc_line_ends *line,
                        const struct sc_landing *landing)
{
    enum { POINTS = 24 };
    float landed[POINTS + 1], worst = 0;
    int first = POINTS, last = 0;
    for (int i = 0; i <= POINTS; i++) {
        float t = (float)i / POINTS;
        landed[i] = sc_land_point(landing, line->x[0] + (line->x[1] - line->x[0]) * t,
                                  line->y[0] + (line->y[1] - line->y[0]) * t);
        if (landed[i] >= 0 && landed[i] <= landing->length)
            first = sc_min(first, last = i);
    }
    for (int i = first + 1; i < last; i++)
        worst = sc_maxf(worst, fabsf(landed[i] - landed[first] -
                                     (landed[last] - landed[first]) * (float)(i - first) /
                                         (float)(last - first)));
    /* A slight bend is not seen, and once it is plain it hardly matters how far it goes. */
    float seen = sc_minf(worst * sc_bend_weight(map, line) / sc_weights.bend, 1);
    return sc_weights.bend * seen * seen;
}

/* Sums down each column. Kept apart, they can be vectorised without changing their order. */
struct column_sums {
    float subject[SC_BINS], ground[SC_BINS], distortion[SC_BINS], shown_value[SC_BINS];
    float scales[SC_BINS], shares[SC_BINS], middles[SC_BINS];
};

static void price_row(struct column_sums *restrict sums, const struct sc_cost_map *map,
                      const struct sc_landing *landing, int y)
{
    const float *edges = landing->edges[y], *above = landing->edges[sc_max(y - 1, 0)],
                *below = landing->edges[sc_min(y + 1, SC_BINS - 1)];
    for (int x = 0; x < SC_BINS; x++) {
        float width = sc_maxf(edges[x + 1] - edges[x], 1e-5f), scale = width * SC_BINS;
        float outside = sc_maxf(-edges[x], 0) + sc_maxf(edges[x + 1] - landing->length, 0);
        float shown = 1 - sc_minf(outside / width, 1);
        /* The lesser, since what slides past a subject's outline does not shear it. */
        float middle = edges[x] + edges[x + 1];
        float shear = sc_minf(fabsf(middle - above[x] - above[x + 1]),
                              fabsf(middle - below[x] - below[x + 1])) /
                      2 * SC_BINS * map->aspect;
        float change = sc_minf(sc_maxf(change_of(scale), shear), 1);
        float harm = crush(scale) + sc_weights.shear / sc_weights.crush * sc_minf(shear * shear, 4);
        sums->subject[x] +=
            shown * (map->stiffness[y][x] * deformation(change) + map->doubt[y][x] * risk(change));
        sums->ground[x] +=
            shown * (map->detail[y][x] * harm + map->columns.scene[x] / SC_BINS * forfeit(scale));
        sums->distortion[x] += shown * map->value[y][x] * change;
        sums->shown_value[x] += shown * map->value[y][x];
        sums->scales[x] += scale / SC_BINS;
        sums->shares[x] += shown / SC_BINS;
        sums->middles[x] += (edges[x] + width / 2) / SC_BINS;
    }
}

struct sc_price sc_price_of(const struct sc_cost_map *map, const struct sc_landing *landing)
{
    const struct sc_columns *columns = &map->columns;
    struct sc_price price = {0};
    struct column_sums sums = {0};
    const float *scales = sums.scales, *shares = sums.shares;
    float shown_value = 1e-6f;
    for (int y = 0; y < SC_BINS; y++)
        price_row(&sums, map, landing, y);
    for (int x = 0; x < SC_BINS; x++) {
        price.subject += sums.subject[x];
        price.distortion += sums.distortion[x];
        shown_value += sums.shown_value[x];
        price.total += sums.ground[x] + (1 - shares[x]) * sc_column_loss(columns, x) +
                       shares[x] * sc_column_drift(columns, x, sums.middles[x] / landing->length);
        if (x)
            price.total +=
                shares[x - 1] * shares[x] * map->plain_kink[x] * fabsf(scales[x] - scales[x - 1]);
    }
    float bent = 0;
    for (int i = 0; i < map->line_count; i++)
        bent += price_line(map, &map->lines[i], landing);
    /* Nor how many are. */
    price.total += sc_minf(bent, 1.5f * sc_weights.bend);
    for (int end = 0; end < 2; end++) {
        if (end ? landing->edges[0][SC_BINS] < landing->length + 1e-4f
                : landing->edges[0][0] > -1e-4f)
            continue;
        float edge = sc_landing_source(landing, 0, (float)end);
        price.total += sc_edge_cost(columns, edge);
        price.severed += map->severed[(int)(edge * SC_BINS + 0.5f)][end];
    }
    price.total += price.subject;
    price.distortion /= shown_value;
    return price;
}
