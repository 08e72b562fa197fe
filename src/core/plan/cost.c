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
static float deformation(float change)
{
    float t = change / sc_weights.visible;
    return change / 50 + (t < 1 ? t * t * t : 3 * t - 2 + (t - 1) * (t - 1) / 4);
}

/* What may be nothing is spared only from a change that would be noticed. */
static float risk(float change)
{
    return sc_clampf((change - sc_weights.unnoticed) * 10, 0, 1) + change * change / 4;
}

static float change_of(float scale)
{
    return 1 - sc_minf(scale, 1 / scale);
}

static float crush(float scale)
{
    float streaks = sc_maxf(sc_weights.streaky - scale, 0) / sc_weights.streaky;
    return (1 - scale) * (1 - scale) + sc_weights.streaks * streaks;
}

/* Streaks show no more of a scene than trimming does, so they are only worth it to close a gap. */
static float forfeit(float scale)
{
    return sc_clampf((sc_weights.streaky - scale) * 16, 0, 1);
}

float sc_column_loss(const struct sc_columns *columns, int x)
{
    return columns->value[x] + sc_weights.scene / SC_BINS;
}

float sc_column_strain(const struct sc_columns *columns, int x, float scale)
{
    return columns->stiffness[x] * deformation(change_of(scale)) +
           columns->doubt[x] * risk(change_of(scale)) + columns->detail[x] * crush(scale) +
           columns->scene[x] * forfeit(scale);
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

struct sc_price sc_price_of(const struct sc_cost_map *map, const struct sc_landing *landing)
{
    const struct sc_columns *columns = &map->columns;
    struct sc_price price = {0};
    float shown_value = 1e-6f, scales[SC_BINS] = {0}, shares[SC_BINS] = {0}, middles[SC_BINS] = {0};
    for (int y = 0; y < SC_BINS; y++) {
        const float *edges = landing->edges[y], *above = landing->edges[sc_max(y - 1, 0)],
                    *below = landing->edges[sc_min(y + 1, SC_BINS - 1)];
        for (int x = 0; x < SC_BINS; x++) {
            float width = sc_maxf(edges[x + 1] - edges[x], 1e-5f), scale = width * SC_BINS;
            float shown =
                1 - sc_minf((sc_maxf(-edges[x], 0) + sc_maxf(edges[x + 1] - landing->length, 0)) /
                                width,
                            1);
            /* The lesser, since what slides past a subject's outline does not shear it. */
            float middle = edges[x] + edges[x + 1];
            float shear = sc_minf(fabsf(middle - above[x] - above[x + 1]),
                                  fabsf(middle - below[x] - below[x + 1])) /
                          2 * SC_BINS * map->aspect;
            float change = sc_minf(sc_maxf(change_of(scale), shear), 1);
            price.subject += shown * (map->stiffness[y][x] * deformation(change) +
                                      map->doubt[y][x] * risk(change));
            price.total +=
                shown * map->detail[y][x] *
                (crush(scale) + sc_weights.shear / sc_weights.crush * sc_minf(shear * shear, 4));
            price.total += shown * columns->scene[x] / SC_BINS * forfeit(scale);
            price.distortion += shown * map->value[y][x] * change;
            shown_value += shown * map->value[y][x];
            scales[x] += scale / SC_BINS;
            shares[x] += shown / SC_BINS;
            middles[x] += (edges[x] + width / 2) / landing->length / SC_BINS;
        }
    }
    for (int x = 0; x < SC_BINS; x++) {
        price.total += (1 - shares[x]) * sc_column_loss(columns, x) +
                       shares[x] * sc_column_drift(columns, x, middles[x]);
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
