/* Each column gives up one of a few amounts, or is trimmed from either end. A dynamic programme
 * over the column, the loss so far and the last column's amount finds the cheapest way exactly. */
#include "core/plan/profile.h"

static const int levels[] = {0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 15};
#define LEVELS ((int)(sizeof levels / sizeof *levels))
#define COARSEST_STEPS 16
/* The most that a column is stretched, as a multiple of a plain scale. */
#define MAX_STRETCH 1.9f
#define NEVER 1e30f
#define SMOOTHING_PASSES 12

struct programme {
    const struct sc_columns *columns;
    float kink[SC_BINS + 1];
    float step; /* of scale, from a level to the next; negative for growth */
    int trim;   /* the steps that a trimmed column loses; 0 if none may be */
    int goal, slack, states;
    float lost[SC_BINS + 1]; /* the cost of trimming all columns before this one */
    float *costs;            /* by column, level and the loss after that column */
};

static float *costs_at(const struct programme *programme, int x, int level)
{
    return programme->costs + (ptrdiff_t)(x * LEVELS + level) * programme->states;
}

static float kink_cost(const struct programme *programme, int x, int level, int other)
{
    return programme->kink[x] * fabsf(programme->step * (float)(levels[level] - levels[other]));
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
    /* Only the losses that can occur here, and can still reach the goal, are filled in. */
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

    float slope = programme->step / SC_BINS / programme->columns->terms.length,
          pull = programme->columns->pull[x];
    for (int level = LEVELS - 1; level >= 0; level--) {
        float *before = arrivals + (ptrdiff_t)level * states;
        if (level < LEVELS - 1)
            relax(before + first, before + states + first,
                  kink_cost(programme, x, level, level + 1), end - first);
        float *restrict after = costs_at(programme, x, level);
        float scale = 1 - programme->step * (float)levels[level];
        float strain = sc_column_strain(programme->columns, x, scale);
        float offset = ((float)x + scale / 2) / SC_BINS / programme->columns->terms.length -
                       programme->columns->aim[x];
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

/* What a column's scale costs, with its changes from those on either side. */
static float local_cost(const struct programme *programme, const float *scales, int x, int first,
                        int end)
{
    const struct sc_columns *columns = programme->columns;
    float cost = sc_column_strain(columns, x, scales[x]);
    for (int edge = sc_max(x, first + 1); edge <= sc_min(x + 1, end - 1); edge++) {
        float change = fabsf(scales[edge] - scales[edge - 1]);
        float seen = sc_maxf(columns->detail[edge - 1], columns->detail[edge]) * SC_BINS /
                     sc_weights.ground.crush;
        cost += change * (programme->kink[edge] + sc_weights.ground.curve * seen * change);
    }
    return cost;
}

/* The programme prices a sudden change of scale like a gradual one. This rounds off the sudden
 * ones, by moving width from each column to its neighbour for as long as that is cheaper. */
static void smooth(const struct programme *programme, float *scales, int first, int end)
{
    for (int pass = 0; pass < 2 * SMOOTHING_PASSES; pass++)
        for (int x = first + 1 + pass % 2; x < end; x += 2) {
            const float left = scales[x - 1], right = scales[x], flow = (right - left) / 4;
            if (fabsf(flow) < 0.004f)
                continue;
            const float before = local_cost(programme, scales, x - 1, first, end) +
                                 local_cost(programme, scales, x, first, end);
            scales[x - 1] += flow;
            scales[x] -= flow;
            if (local_cost(programme, scales, x - 1, first, end) +
                    local_cost(programme, scales, x, first, end) >=
                before) {
                scales[x - 1] = left;
                scales[x] = right;
            }
        }
}

static int find_warp(struct sc_profile *profile, const struct sc_columns *columns, bool may_trim,
                     bool minds_lines, struct sc_buffer *memory)
{
    const float length = columns->terms.length;
    /* A slight change gets finer steps. */
    int steps = COARSEST_STEPS;
    while (length < 1 && (float)steps * (1 - length) < 2 && steps < 1 << 20)
        steps *= 2;
    struct programme programme = {
        .columns = columns,
        .step = length < 1 ? 1 / (float)steps
                           : -sc_minf((length - 1) / 4,
                                      (MAX_STRETCH * length - 1) / (float)levels[LEVELS - 1]),
        .trim = may_trim ? steps : 0,
        .slack = may_trim ? 3 : 0};
    programme.goal = (int)(SC_BINS * (1 - length) / programme.step + 0.5f);
    if (!may_trim)
        programme.goal = sc_min(programme.goal, SC_BINS * levels[LEVELS - 1] - 2 * COARSEST_STEPS);
    programme.states = sc_max(programme.goal + programme.slack + 1, COARSEST_STEPS);
    if (!(programme.costs = sc_buffer_reserve(memory, (SC_BINS + 1) * LEVELS * sizeof(float) *
                                                          (size_t)programme.states)))
        return SC_ENOMEM;
    for (int x = 0; x < SC_BINS; x++) {
        programme.kink[x] = columns->kink[x] + (minds_lines ? columns->bend[x] : 0);
        programme.lost[x + 1] = programme.lost[x] + sc_column_loss(columns, x);
        fill_column(&programme, x);
    }
    struct state last = cheapest_end(&programme);
    float losses[SC_BINS] = {0}, total = 0;
    int first = trace_back(&programme, last, losses), count = last.x + 1 - first;

    /* The steps do not add up to the length exactly, so the losses are rescaled. */
    *profile = (struct sc_profile){(float)first / SC_BINS, (float)count / SC_BINS, .count = count};
    for (int i = 0; i < count; i++)
        total += losses[first + i];
    float wanted = (float)count - length * SC_BINS, kept = 0;
    float scales[SC_BINS] = {0};
    for (int x = first; x < first + count; x++)
        kept += scales[x] =
            sc_maxf(1 - (total ? wanted * losses[x] / total : wanted / (float)count), 0.01f);
    smooth(&programme, scales, first, first + count);
    for (int i = 0; i < count; i++)
        profile->scales[i] = scales[first + i] * (length * SC_BINS / kept);
    return SC_OK;
}

struct sc_profile sc_even_profile(float span, float length)
{
    return (struct sc_profile){.span = span, .count = 1, .scales = {length / span}};
}

/* Where evenly spaced points land, counted from the window's start. Outside it the scale is 1. */
static void land_edges(float *edges, int count, float from, float step,
                       const struct sc_profile *profile)
{
    float part = profile->span / (float)profile->count, landed = 0;
    for (int i = 0, done = 0; i <= count; i++) {
        float at = from + step * (float)i;
        while (done < profile->count && part * (float)(done + 1) <= at)
            landed += part * profile->scales[done++];
        edges[i] = landed + (at - part * (float)done) *
                                (at > 0 && done < profile->count ? profile->scales[done] : 1);
    }
}

void sc_land_profile(float edges[SC_BINS + 1], const struct sc_profile *profile, float first)
{
    land_edges(edges, SC_BINS, -first, 1.0f / SC_BINS, profile);
}

void sc_lay_profile(struct sc_straight_window *window, const struct sc_profile *profile,
                    const struct sc_terms *terms, float first)
{
    float edges[SC_BINS + 1];
    sc_land_profile(edges, profile, first);
    sc_lay_window(window, terms, edges, first, first + profile->span);
}

float sc_profile_cost(const struct sc_profile *profile, const struct sc_columns *columns)
{
    struct sc_straight_window window;
    sc_lay_profile(&window, profile, &columns->terms, profile->first);
    return sc_straight_cost(columns, &window);
}

float sc_profile_kinks(const struct sc_profile *profile, const struct sc_columns *columns)
{
    const float *kinks = columns->kink + (int)(profile->first * SC_BINS + 0.5f);
    float sum = 0;
    for (int i = 1; i < profile->count; i++)
        sum += kinks[i] * fabsf(profile->scales[i] - profile->scales[i - 1]);
    return sum;
}

/* Slides the window from the middle outwards, so that the middle wins a tie. Returns its cost. */
static float find_window(struct sc_profile *profile, const struct sc_columns *columns,
                         const float bounds[2])
{
    struct sc_profile trial = *profile;
    const float slack = sc_maxf(bounds[1] - bounds[0] - profile->span, 0) / 2;
    float least = NEVER;
    for (int i = 0; i <= (slack > 0 ? 2 * SC_BINS : 0); i++) {
        int out = i % 2 ? -(i + 1) / 2 : i / 2;
        trial.first = bounds[0] + slack + slack * (float)out / SC_BINS;
        float cost = sc_profile_cost(&trial, columns);
        if (cost < least - 1e-5f) {
            least = cost;
            profile->first = trial.first;
        }
    }
    return least;
}

int sc_find_profile(struct sc_worker *worker, struct sc_profile *profile,
                    const struct sc_columns *columns, const struct sc_goal *goal)
{
    const float length = columns->terms.length;
    *profile = sc_even_profile(goal->may_trim ? length : 1, length);
    if (length == 1)
        return SC_OK;
    float least = goal->may_trim ? find_window(profile, columns, goal->bounds) : NEVER;
    /* The programme cannot cap the cost of bends, so with a cap it also runs without them. */
    const int rounds = !goal->may_squeeze ? 0 : isinf(columns->terms.most_bend) ? 1 : 2;
    for (int round = 0; round < rounds; round++) {
        struct sc_profile warp;
        if (find_warp(&warp, columns, goal->may_trim, !round, &worker->planning))
            return sc_no_memory(worker->context);
        const float cost = sc_profile_cost(&warp, columns);
        if (cost < least && (!goal->may_trim || warp.span > length)) {
            *profile = warp;
            least = cost;
        }
    }
    return SC_OK;
}

/* Widths are blended as fractions of each profile's result, since their lengths may differ. */
struct sc_profile sc_blend_profiles(const struct sc_profile *from, const struct sc_profile *to,
                                    float share, float length)
{
    struct sc_profile blend = {from->first + (to->first - from->first) * share,
                               from->span + (to->span - from->span) * share, .count = SC_BINS};
    float old[SC_BINS + 1], new[SC_BINS + 1];
    land_edges(old, SC_BINS, 0, from->span / SC_BINS, from);
    land_edges(new, SC_BINS, 0, to->span / SC_BINS, to);
    for (int i = 0; i < SC_BINS; i++)
        blend.scales[i] = ((old[i + 1] - old[i]) / old[SC_BINS] * (1 - share) +
                           (new[i + 1] - new[i]) / new[SC_BINS] * share) *
                          length * SC_BINS / blend.span;
    return blend;
}

void sc_follow_profile(struct sc_landing *landing, const struct sc_profile *profile, float length)
{
    float starts[SC_BINS + 1] = {0}, widths[SC_BINS] = {0};
    land_edges(starts, profile->count, 0, profile->span / (float)profile->count, profile);
    const float to_result = length / starts[profile->count], parts = (float)profile->count;
    for (int i = 0; i < profile->count; i++)
        widths[i] = starts[i + 1] - starts[i];
    const float to_share = 1 / landing->length, to_parts = parts / profile->span;
    for (int y = 0; y < SC_BINS; y++) {
        float *edges = landing->edges[y];
        /* Without seams every row is alike. */
        if (y && landing->length == 1) {
            memcpy(edges, landing->edges[0], sizeof *landing->edges);
            continue;
        }
        for (int x = 0; x <= SC_BINS; x++) {
            const float at = edges[x] * to_share - profile->first;
            const float inside = sc_clampf(at, 0, profile->span), part = inside * to_parts;
            const int i = sc_min((int)part, profile->count - 1);
            edges[x] = (starts[i] + widths[i] * (part - (float)i) + at - inside) * to_result;
        }
    }
    landing->length = length;
}

void sc_warp_of_profile(struct sc_warp *warp, const struct sc_profile *profile,
                        const struct sc_problem *problem, bool is_gliding)
{
    const int source = problem->source_width, carved = problem->goal.carved;
    const int parts_of_pixel = is_gliding ? SC_SUBPIXEL : 1, unit = SC_SUBPIXEL / parts_of_pixel;
    int span = unit * sc_clamp((int)(profile->span * (float)(source * parts_of_pixel) + 0.5f),
                               sc_min(carved, source) * parts_of_pixel, source * parts_of_pixel);
    int first = 2 * (int)(profile->first * (float)source / 2 + 0.5f);
    sc_warp_evenly(warp, source, problem->goal.length);
    warp->first = sc_min(first * SC_SUBPIXEL, source * SC_SUBPIXEL - span);
    warp->span = span;
    warp->grid.columns = profile->count;
    int32_t losses[SC_BINS];
    float mean = fabsf(1 - (float)carved * SC_SUBPIXEL / (float)span);
    for (int i = 0; i < profile->count; i++)
        losses[i] = (int32_t)sc_minf(
            fabsf(1 - profile->scales[i]) / sc_maxf(mean, 1e-6f) * 256 + 0.5f, 1 << 20);
    sc_warp_share_out(warp, warp->knots, losses, span - carved * SC_SUBPIXEL);
    if (!is_gliding)
        sc_warp_snap(warp);
}
