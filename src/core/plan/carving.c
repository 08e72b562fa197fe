/* Each column gives up one of a few amounts, or is trimmed from either end. A dynamic programme
 * over the column, the loss so far and the last column's amount finds the cheapest way exactly. */
#include "core/plan/carving.h"

#include <math.h>
#include <string.h>

static const int levels[] = {0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 15};
#define LEVELS ((int)(sizeof levels / sizeof *levels))
#define COARSEST_STEPS 16
/* As a multiple of what a plain scale would do. */
#define MAX_STRETCH 1.9f
#define NEVER 1e30f
#define SMOOTHING_PASSES 3

struct programme {
    const struct sc_columns *columns;
    float length;
    float step; /* of scale, from a level to the next; negative for growth */
    int trim;   /* the steps that a trimmed column loses; 0 if none may be */
    int goal, slack, states;
    float lost[SC_BINS + 1]; /* by trimming all before a column */
    float *costs;            /* by column, level and the loss after that column */
};

static float *costs_at(const struct programme *programme, int x, int level)
{
    return programme->costs + (ptrdiff_t)(x * LEVELS + level) * programme->states;
}

static float kink_cost(const struct programme *programme, int x, int level, int other)
{
    return programme->columns->kink[x] *
           fabsf(programme->step * (float)(levels[level] - levels[other]));
}

static float start_cost(const struct programme *programme, int x, int loss)
{
    bool may_start = loss == x * programme->trim && (!x || programme->trim);
    return may_start ? programme->lost[x] + programme->columns->cut[x] : NEVER;
}

static void relax(float *restrict target, const float *source, float extra, int count)
{
    for (int i = 0; i < count; i++)
        target[i] = sc_minf(target[i], source[i] + extra);
}

/* A kink's cost is linear, so two sweeps over the levels stand for every pair of them. */
static void fill_column(const struct programme *programme, int x)
{
    /* The losses before this column that can be had, and can still reach the goal. */
    int most = sc_max(programme->trim, levels[LEVELS - 1]), states = programme->states;
    int end = sc_min(x * most + 1, states);
    int first = sc_clamp(programme->goal - programme->slack - (SC_BINS - x) * most, 0, end);
    float *arrivals = costs_at(programme, SC_BINS, 0), *costs = arrivals;
    for (int level = 0; level < LEVELS; level++, costs += states) {
        if (x)
            memcpy(costs + first, costs_at(programme, x - 1, level) + first,
                   (size_t)(end - first) * sizeof *costs);
        else
            costs[0] = NEVER;
        int trimmed = x * programme->trim;
        if (trimmed >= first && trimmed < end)
            costs[trimmed] = sc_minf(costs[trimmed], start_cost(programme, x, trimmed));
        if (level)
            relax(costs + first, costs - states + first, kink_cost(programme, x, level, level - 1),
                  end - first);
    }

    float slope = programme->step / SC_BINS / programme->length, pull = programme->columns->pull[x];
    for (int level = LEVELS - 1; level >= 0; level--) {
        float *before = arrivals + (ptrdiff_t)level * states;
        if (level < LEVELS - 1)
            relax(before + first, before + states + first,
                  kink_cost(programme, x, level, level + 1), end - first);
        float *restrict after = costs_at(programme, x, level);
        float scale = 1 - programme->step * (float)levels[level];
        float strain = sc_column_strain(programme->columns, x, scale);
        float offset =
            ((float)x + scale / 2) / SC_BINS / programme->length - programme->columns->aim[x];
        int shift = levels[level], last = sc_min(end, states - shift);
        for (int loss = 0; loss < sc_min(first + shift, states); loss++)
            after[loss] = NEVER;
        for (int loss = first; loss < last; loss++) {
            float drift = offset - slope * (float)loss;
            after[loss + shift] = before[loss] + strain + pull * drift * drift;
        }
        for (int loss = last + shift; loss < states; loss++)
            after[loss] = NEVER;
    }
}

struct state {
    int x, level, loss;
};

static struct state cheapest_end(const struct programme *programme)
{
    struct state best = {0};
    float least = NEVER;
    for (int x = programme->trim ? 0 : SC_BINS - 1; x < SC_BINS; x++) {
        int goal = programme->goal - (SC_BINS - 1 - x) * programme->trim;
        float rest =
            programme->lost[SC_BINS] - programme->lost[x + 1] + programme->columns->cut[x + 1];
        for (int loss = sc_max(goal - programme->slack, 0); loss <= goal + programme->slack; loss++)
            for (int level = 0; level < LEVELS; level++)
                if (costs_at(programme, x, level)[loss] + rest < least) {
                    least = costs_at(programme, x, level)[loss] + rest;
                    best = (struct state){x, level, loss};
                }
    }
    return best;
}

/* Fills in the losses of the window's columns, and returns its first. */
static int trace_back(const struct programme *programme, struct state state, float *losses)
{
    for (;; state.x--) {
        losses[state.x] = (float)levels[state.level];
        state.loss -= levels[state.level];
        float least = start_cost(programme, state.x, state.loss);
        int best = -1;
        for (int level = 0; state.x && level < LEVELS; level++) {
            float cost = costs_at(programme, state.x - 1, level)[state.loss] +
                         kink_cost(programme, state.x, level, state.level);
            if (cost < least) {
                least = cost;
                best = level;
            }
        }
        if (best < 0)
            return state.x;
        state.level = best;
    }
}

/* Rounds off the kinks, but moves no loss into a subject's columns. */
static void smooth(float *losses, const struct sc_columns *columns, int first, int end)
{
    for (int pass = 0; pass < 2 * SMOOTHING_PASSES; pass++)
        for (int x = first + 1 + pass % 2; x < end; x += 2) {
            int wider = losses[x] < losses[x - 1] ? x : x - 1;
            float flow =
                columns->stiffness[wider] + columns->doubt[wider] < columns->detail[wider] / 4
                    ? (losses[x] - losses[x - 1]) / 4
                    : 0;
            losses[x - 1] += flow;
            losses[x] -= flow;
        }
}

static int find_warp(struct sc_carving *carving, const struct sc_columns *columns, float length,
                     bool may_trim, struct sc_buffer *memory)
{
    /* A slight change gets finer steps. */
    int steps = COARSEST_STEPS;
    while (length < 1 && (float)steps * (1 - length) < 2 && steps < 1 << 20)
        steps *= 2;
    struct programme programme = {
        columns, length,
        length < 1
            ? 1 / (float)steps
            : -sc_minf((length - 1) / 4, (MAX_STRETCH * length - 1) / (float)levels[LEVELS - 1]),
        .trim = may_trim ? steps : 0, .slack = may_trim ? 3 : 0};
    programme.goal = (int)(SC_BINS * (1 - length) / programme.step + 0.5f);
    if (!may_trim)
        programme.goal = sc_min(programme.goal, SC_BINS * levels[LEVELS - 1] - 2 * COARSEST_STEPS);
    programme.states = sc_max(programme.goal + programme.slack + 1, COARSEST_STEPS);
    if (!(programme.costs = sc_buffer_reserve(memory, (SC_BINS + 1) * LEVELS * sizeof(float) *
                                                          (size_t)programme.states)))
        return SC_ENOMEM;
    for (int x = 0; x < SC_BINS; x++) {
        programme.lost[x + 1] = programme.lost[x] + sc_column_loss(columns, x);
        fill_column(&programme, x);
    }
    struct state last = cheapest_end(&programme);
    float losses[SC_BINS] = {0}, total = 0;
    int first = trace_back(&programme, last, losses), count = last.x + 1 - first;
    smooth(losses, columns, first, first + count);

    /* Steps do not add up to the length exactly. */
    *carving = (struct sc_carving){(float)first / SC_BINS, (float)count / SC_BINS, .count = count};
    for (int i = 0; i < count; i++)
        total += losses[first + i];
    float wanted = (float)count - length * SC_BINS, kept = 0;
    for (int i = 0; i < count; i++)
        kept += carving->scales[i] = sc_maxf(
            1 - (total ? wanted * losses[first + i] / total : wanted / (float)count), 0.01f);
    for (int i = 0; i < count; i++)
        carving->scales[i] *= length * SC_BINS / kept;
    return SC_OK;
}

struct sc_carving sc_even_carving(float span, float length)
{
    return (struct sc_carving){.span = span, .count = 1, .scales = {length / span}};
}

/* Where a point of the window lands. Both count from its start, and outside it nothing is scaled.
 */
static void land_edges(float *edges, int count, float from, float step,
                       const struct sc_carving *carving)
{
    float part = carving->span / (float)carving->count, landed = 0;
    for (int i = 0, done = 0; i <= count; i++) {
        float at = from + step * (float)i;
        while (done < carving->count && part * (float)(done + 1) <= at)
            landed += part * carving->scales[done++];
        edges[i] = landed + (at - part * (float)done) *
                                (at > 0 && done < carving->count ? carving->scales[done] : 1);
    }
}

float sc_carving_cost(const struct sc_carving *carving, float first,
                      const struct sc_columns *columns, float length)
{
    float edges[SC_BINS + 1];
    land_edges(edges, SC_BINS, -first, 1.0f / SC_BINS, carving);
    return sc_straight_cost(columns, edges, first, first + carving->span, length);
}

/* Slides it from the middle outwards, so that the middle wins a tie. Returns its cost. */
static float find_window(struct sc_carving *carving, const struct sc_columns *columns, float length)
{
    float least = NEVER, middle = (1 - carving->span) / 2;
    for (int i = 0; i <= 2 * SC_BINS; i++) {
        int out = i % 2 ? -(i + 1) / 2 : i / 2;
        float first = middle + middle * (float)out / SC_BINS,
              cost = sc_carving_cost(carving, first, columns, length);
        if (cost < least - 1e-5f) {
            least = cost;
            carving->first = first;
        }
    }
    return least;
}

int sc_find_carving(struct sc_carving *carving, const struct sc_columns *columns, float length,
                    unsigned candidates, struct sc_buffer *memory)
{
    bool may_trim = candidates & SC_CANDIDATE_CROP && length < 1;
    bool may_squeeze = candidates != SC_CANDIDATE_CROP;
    *carving = sc_even_carving(may_trim ? length : 1, length);
    float least = may_trim ? find_window(carving, columns, length) : NEVER;
    struct sc_carving warp;
    int status = may_squeeze ? find_warp(&warp, columns, length, may_trim, memory) : SC_OK;
    if (may_squeeze && !status &&
        (!may_trim ||
         (warp.span > length && sc_carving_cost(&warp, warp.first, columns, length) < least)))
        *carving = warp;
    return status;
}

struct sc_carving sc_blend_carvings(const struct sc_carving *from, const struct sc_carving *to,
                                    float share)
{
    struct sc_carving blend = {from->first + (to->first - from->first) * share,
                               from->span + (to->span - from->span) * share, .count = SC_BINS};
    float old[SC_BINS + 1], new[SC_BINS + 1];
    land_edges(old, SC_BINS, 0, from->span / SC_BINS, from);
    land_edges(new, SC_BINS, 0, to->span / SC_BINS, to);
    for (int i = 0; i < SC_BINS; i++)
        blend.scales[i] = ((old[i + 1] - old[i]) * (1 - share) + (new[i + 1] - new[i]) * share) *
                          SC_BINS / blend.span;
    return blend;
}

void sc_land_carving(struct sc_landing *landing, const struct sc_carving *carving, float length)
{
    landing->length = length;
    land_edges(landing->edges[0], SC_BINS, -carving->first, 1.0f / SC_BINS, carving);
    for (int y = 1; y < SC_BINS; y++)
        for (int x = 0; x <= SC_BINS; x++)
            landing->edges[y][x] = landing->edges[0][x];
}

static void lay_warp(struct sc_warp *warp, const struct sc_carving *carving,
                     const struct sc_problem *problem, int parts_of_pixel)
{
    int source = problem->source_width, unit = SC_SUBPIXEL / parts_of_pixel;
    int span =
        unit * sc_clamp((int)(carving->span * (float)(source * parts_of_pixel) + 0.5f),
                        sc_min(problem->carved, source) * parts_of_pixel, source * parts_of_pixel);
    int first = 2 * (int)(carving->first * (float)source / 2 + 0.5f);
    sc_warp_evenly(warp, source, problem->width);
    warp->first = sc_min(first * SC_SUBPIXEL, source * SC_SUBPIXEL - span);
    warp->span = span;
    warp->grid.columns = carving->count;
    int32_t losses[SC_BINS];
    float mean = fabsf(1 - (float)problem->carved * SC_SUBPIXEL / (float)span);
    for (int i = 0; i < carving->count; i++)
        losses[i] = (int32_t)sc_minf(
            fabsf(1 - carving->scales[i]) / sc_maxf(mean, 1e-6f) * 256 + 0.5f, 1 << 20);
    sc_warp_share_out(warp, warp->knots, losses, span - problem->carved * SC_SUBPIXEL);
}

void sc_warp_of_carving(struct sc_warp *warp, const struct sc_carving *carving,
                        const struct sc_problem *problem)
{
    lay_warp(warp, carving, problem, 1);
    sc_warp_snap(warp);
}

void sc_warp_of_glide(struct sc_warp *warp, const struct sc_carving *carving,
                      const struct sc_problem *problem)
{
    lay_warp(warp, carving, problem, SC_SUBPIXEL);
}
