#include "core/plan/cost.h"

/* Viewers miss a change of width of 1/16, and begin to see 1/8. So the cost is cubic up to the
 * visible change, and rises more gently beyond it. */
SC_INLINE float deformation(float change)
{
    float t = change * (1 / sc_weights.subject.visible_change);
    float within = sc_minf(t, 1), beyond = t - within;
    return change * sc_weights.subject.faint_change + within * within * within +
           beyond * (3 + beyond / 4);
}

/* The cost of squeezing a doubtful subject is almost zero until the change would be noticed. */
SC_INLINE float risk(float change)
{
    return sc_maxf(change - sc_weights.doubt.unnoticed, 0) + change * change / 20;
}

/* The cost for a rigid object starts linear, so that it keeps its exact width while anything else
 * can give way. The square term spreads a change that cannot be avoided. */
SC_INLINE float flexure(float change)
{
    return sc_maxf(change - sc_weights.subject.slight_change, 0) + change * change;
}

/* Widening by 1/4 counts as narrowing by 1/5. This and every cost made from it is convex in the
 * scale, or else a few columns would take the whole change. */
SC_INLINE float change_of(float scale)
{
    return sc_maxf(1 - scale, 0.8f * (scale - 1));
}

/* How far a scale goes beyond what is usual in the picture, squared. */
SC_INLINE float unlikeness(float scale, float usual)
{
    float excess = sc_maxf((usual < 1 ? -1 : 1) / usual * (scale - usual), 0);
    return excess * excess;
}

SC_INLINE float crush(const struct sc_terms *terms, float scale)
{
    return (1 - scale) * (1 - scale) +
           terms->streaks / terms->streaky * sc_maxf(terms->streaky - scale, 0);
}

/* A column that is squeezed to streaks shows nothing, so it loses its credit as if trimmed. */
SC_INLINE float forfeit(float scale)
{
    return sc_clampf((sc_weights.ground.streaky - scale) * 16, 0, 1);
}

float sc_column_strain(const struct sc_columns *columns, int x, float scale)
{
    return columns->stiffness[x] * deformation(change_of(scale)) +
           columns->doubt[x] * risk(change_of(scale)) +
           columns->rigidity[x] * flexure(change_of(scale)) +
           columns->detail[x] * crush(&columns->terms, scale) +
           columns->outline[x] * unlikeness(scale, columns->terms.usual_scale) +
           columns->scene[x] * forfeit(scale);
}

SC_INLINE float drift(const struct sc_columns *columns, int x, float position)
{
    return columns->pull[x] * (position - columns->aim[x]) * (position - columns->aim[x]);
}

/* Interpolates the cost of a window's edge between the edges of two bins. */
static float edge_cost(const struct sc_columns *columns, float position)
{
    float at = sc_clampf(position, 0, 1) * SC_BINS;
    int x = sc_min((int)at, SC_BINS - 1);
    return columns->cut[x] + (columns->cut[x + 1] - columns->cut[x]) * (at - (float)x);
}

void sc_lay_window(struct sc_straight_window *restrict window, const struct sc_terms *terms,
                   const float *edges, float first, float end)
{
    const struct sc_terms own = *terms;
    float scales[SC_BINS];
    window->first = first;
    window->end = end;
    for (int x = 0; x < SC_BINS; x++) {
        const float shown = sc_bin_cover(x, first, end);
        const float width = sc_minf(edges[x + 1], own.length) - sc_maxf(edges[x], 0);
        const float share = window->shown[x] = shown < 0.01f ? 0 : shown;
        const float scale = scales[x] = sc_maxf(width * SC_BINS / sc_maxf(shown, 0.01f), 0.01f);
        window->lost[x] = 1 - shown;
        window->position[x] = (edges[x] + edges[x + 1]) / 2 / own.length;
        window->deformation[x] = share * deformation(change_of(scale));
        window->risk[x] = share * risk(change_of(scale));
        window->flexure[x] = share * flexure(change_of(scale));
        window->crush[x] = share * crush(&own, scale);
        window->unlikeness[x] = share * unlikeness(scale, own.usual_scale);
        window->forfeit[x] = share * forfeit(scale);
    }
    window->change[0] = 0;
    for (int x = 1; x < SC_BINS; x++)
        window->change[x] =
            window->shown[x] * window->shown[x - 1] > 0 ? fabsf(scales[x] - scales[x - 1]) : 0;
}

float sc_straight_cost(const struct sc_columns *columns, const struct sc_straight_window *window)
{
    float costs[SC_BINS], bends[SC_BINS];
    for (int x = 0; x < SC_BINS; x++) {
        costs[x] = window->lost[x] * sc_column_loss(columns, x) +
                   window->shown[x] * drift(columns, x, window->position[x]) +
                   columns->stiffness[x] * window->deformation[x] +
                   columns->doubt[x] * window->risk[x] + columns->rigidity[x] * window->flexure[x] +
                   columns->detail[x] * window->crush[x] +
                   columns->outline[x] * window->unlikeness[x] +
                   columns->scene[x] * window->forfeit[x] + columns->kink[x] * window->change[x];
        bends[x] = columns->bend[x] * window->change[x];
    }
#pragma GCC unroll 6
    for (int half = SC_BINS / 2; half; half /= 2)
        for (int x = 0; x < half; x++) {
            costs[x] += costs[x + half];
            bends[x] += bends[x + half];
        }
    return costs[0] + sc_minf(bends[0], columns->terms.most_bend) +
           edge_cost(columns, window->first) + edge_cost(columns, window->end);
}

/* A horizontal line costs nothing, because a change of width only slides it along itself. */
float sc_bend_weight(const struct sc_cost_map *map, const struct sc_line_ends *line)
{
    float across = (line->x[1] - line->x[0]) * map->aspect, down = line->y[1] - line->y[0];
    float length = sc_maxf(sqrtf(across * across + down * down), 1e-3f);
    float sureness = sc_minf(length / sc_weights.lines.full_length, 1);
    return sc_weights.lines.bend * 100 * map->aspect * fabsf(down) / length * sureness;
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
    /* A slight bend is not seen, so the cost starts as a square. */
    float seen = worst * sc_bend_weight(map, line) / sc_weights.lines.bend;
    return sc_weights.lines.bend * seen * sc_minf(seen, 1);
}

/* Each column has its own sums, so that the loop vectorises without reordering additions. */
struct column_sums {
    float subject[SC_BINS], ground[SC_BINS], distortion[SC_BINS], shown_value[SC_BINS];
    float shares[SC_BINS], middles[SC_BINS];
};

static void price_row(struct column_sums *restrict sums, const struct sc_cost_map *map,
                      const struct sc_landing *landing, int y)
{
    const float *edges = landing->edges[y], *above = landing->edges[sc_max(y - 1, 0)],
                *below = landing->edges[sc_min(y + 1, SC_BINS - 1)];
    const struct sc_terms terms = map->columns.terms;
    for (int x = 0; x < SC_BINS; x++) {
        float width = sc_maxf(edges[x + 1] - edges[x], 1e-5f), scale = width * SC_BINS;
        float outside = sc_maxf(-edges[x], 0) + sc_maxf(edges[x + 1] - landing->length, 0);
        float shown = 1 - sc_minf(outside / width, 1);
        /* Shear is the lesser of above and below: background that slides past a subject is none. */
        float middle = edges[x] + edges[x + 1];
        float shear = sc_minf(fabsf(middle - above[x] - above[x + 1]),
                              fabsf(middle - below[x] - below[x + 1])) /
                      2 * SC_BINS * map->aspect;
        float change = sc_maxf(change_of(scale), sc_minf(shear, 1));
        float harm = crush(&terms, scale) +
                     sc_weights.ground.shear / sc_weights.ground.crush * sc_minf(shear * shear, 4);
        sums->subject[x] +=
            shown * (map->stiffness[y][x] * deformation(change) + map->doubt[y][x] * risk(change) +
                     map->rigidity[y][x] * flexure(change));
        sums->ground[x] += shown * (map->detail[y][x] * harm +
                                    map->outline[y][x] * unlikeness(scale, terms.usual_scale) +
                                    map->columns.scene[x] / SC_BINS * forfeit(scale));
        sums->distortion[x] +=
            shown * map->value[y][x] * sc_maxf(1 - sc_minf(scale, 1 / scale), sc_minf(shear, 1));
        sums->shown_value[x] += shown * map->value[y][x];
        sums->shares[x] += shown / SC_BINS;
        sums->middles[x] += (edges[x] + width / 2) / SC_BINS;
    }
}

struct sc_price sc_price_of(const struct sc_cost_map *map, const struct sc_landing *landing)
{
    const struct sc_columns *columns = &map->columns;
    struct sc_price price = {0};
    struct column_sums sums = {0};
    float shown_value = 1e-6f;
    for (int y = 0; y < SC_BINS; y++)
        price_row(&sums, map, landing, y);
    for (int x = 0; x < SC_BINS; x++) {
        price.subject += sums.subject[x];
        price.distortion += sums.distortion[x];
        shown_value += sums.shown_value[x];
        price.total += sums.ground[x] + (1 - sums.shares[x]) * sc_column_loss(columns, x) +
                       sums.shares[x] * drift(columns, x, sums.middles[x] / landing->length);
    }
    float bent = 0;
    for (int i = 0; i < map->bins->line_count; i++)
        bent += price_line(map, &map->bins->lines[i], landing);
    price.total += sc_minf(bent, columns->terms.most_bend);
    for (int end = 0; end < 2; end++) {
        if (end ? landing->edges[0][SC_BINS] < landing->length + 1e-4f
                : landing->edges[0][0] > -1e-4f)
            continue;
        /* Under seams the edge wanders over the source, and its mean place is taken. */
        float edge = 0;
        for (int y = 4; y < SC_BINS; y += 8)
            edge += sc_landing_source(landing, y, (float)end) * 8 / SC_BINS;
        price.total += edge_cost(columns, edge);
    }
    price.total += price.subject;
    price.distortion /= shown_value;
    return price;
}

float sc_crushed_share(const struct sc_cost_map *map, const struct sc_landing *landing)
{
    float crushed = 0, shown = 1e-9f;
    for (int y = 0; y < SC_BINS; y++)
        for (int x = 0; x < SC_BINS; x++) {
            const float *edges = landing->edges[y] + x;
            const float detail = edges[1] > 0 && edges[0] < landing->length ? map->detail[y][x] : 0;
            shown += detail;
            crushed += 3 * (edges[1] - edges[0]) * SC_BINS <= 1 ? detail : 0;
        }
    return crushed / shown;
}
