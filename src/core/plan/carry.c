/* Moves a whole-picture profile along with its subjects, for methods that have no window to pan.
 * Each knot is the cheapest profile for the key frames around its time, with a price on moving the
 * picture from where the last knot put it. Unless that saves enough, the last knot is repeated. */
#include "core/plan/shot.h"

#define CARRY (SC_VIDEO.carry)

/* Movement in the picture hides a change of profile. Returns how many times more visible a change
 * is over the next second than in a fast-moving picture. */
static float calmness(const struct sc_lookahead *ahead)
{
    int64_t travel = 0, elapsed = 0;
    for (int i = 0; i < ahead->count && elapsed < SC_SECOND; i++) {
        travel += ahead->frames[i]->change.travel;
        elapsed = ahead->elapsed + ahead->frames[i]->time - ahead->frames[0]->time;
    }
    const float cells_a_second = (float)travel / 256 * SC_SECOND / (float)(elapsed + 1);
    return sc_clampf(CARRY.brisk / (cells_a_second + 1e-3f), 1, CARRY.calmest);
}

/* Returns the highest stiffness that reaches column x in these key frames, allowing for subjects
 * that move on by up to `travel` bins. */
static float peak_stiffness(const struct sc_keys *keys, struct sc_key_range range, int x,
                            int travel, int clearance)
{
    const int first = sc_max(x - sc_max(travel, 0) - clearance, 0);
    const int last = sc_min(x - sc_min(travel, 0) + clearance, SC_BINS - 1);
    float stiffest = 0;
    for (int i = range.first; i < range.end; i++)
        for (int from = first; from <= last; from++)
            stiffest = sc_maxf(stiffest, keys->at[i].columns.stiffness[from]);
    return stiffest;
}

static float share_with_text(const struct sc_keys *keys, struct sc_key_range range, int x)
{
    int count = 0;
    for (int i = range.first; i < range.end; i++)
        count += keys->at[i].has_text[x];
    return (float)count / (float)(range.end - range.first);
}

/* Merges the column costs of the key frames within `reach` of `time`. */
static void gather_knot_costs(struct sc_columns *columns, const struct sc_shot *shot, int64_t time,
                              int64_t reach)
{
    const struct sc_keys *keys = &shot->keys;
    const int shifts[SC_MAX_KEY_FRAMES] = {0};
    const struct sc_key_range near = sc_keys_between(keys, time - reach, time + reach);
    const struct sc_key_range coming =
        sc_keys_between(keys, time - reach, time + reach + CARRY.lead);
    sc_merge_keys(columns, keys, coming, shifts, false);
    const bool is_unseen = !shot->ahead->is_whole && time > keys->at[keys->count - 1].time;
    const int travel = is_unseen ? (int)(sc_expected_travel(keys, time + reach) * SC_BINS) : 0;
    const int clearance = is_unseen ? (int)(CARRY.clearance * SC_BINS) : 0;
    for (int x = 0; x < SC_BINS; x++) {
        /* A width that pulses is more visible than a steady squeeze, so every column that a subject
         * visits is made rigid. Columns that are marked only briefly count less. */
        const float stiffest = peak_stiffness(keys, near, x, travel, clearance);
        columns->rigidity[x] +=
            CARRY.rigidity * sqrtf(stiffest * (is_unseen ? stiffest : columns->stiffness[x]));
        /* Background and text resist more too, or they would take all of the squeeze. */
        const float firmness = 1 + CARRY.text * share_with_text(keys, coming, x);
        columns->detail[x] += firmness * CARRY.crush / SC_BINS;
        columns->kink[x] += firmness * CARRY.kink;
    }
}

/* Plans a knot from the one before it, or freely if it is the first. */
static int plan_knot(struct sc_shot *shot, int index)
{
    struct sc_profile *knot = &shot->carry[index], *last = knot - 1;
    struct sc_columns columns;
    const float calm = shot->now < shot->crossed_until ? 1 : calmness(shot->ahead);
    gather_knot_costs(&columns, shot,
                      shot->carry_time + (index - 1) * (int64_t)SC_VIDEO.between_knots,
                      (int64_t)(calm * (float)CARRY.reach));
    if (index == 1)
        return sc_find_profile(shot->worker, knot, &columns, &shot->problem.goal);
    /* New seams may have left a picture of another length. */
    const struct sc_profile held = sc_blend_profiles(last, last, 0, columns.terms.length);
    /* Each column is pulled towards where it was, so that the picture moves only for a gain. */
    float edges[SC_BINS + 1];
    sc_land_profile(edges, &held, 0);
    for (int x = 0; x < SC_BINS; x++)
        sc_add_pull(&columns, x, (edges[x] + edges[x + 1]) / 2 / columns.terms.length,
                    calm * CARRY.inertia / SC_BINS);
    const int status = sc_find_profile(shot->worker, knot, &columns, &shot->problem.goal);
    if (sc_profile_cost(knot, &columns) >
        sc_profile_cost(&held, &columns) * (1 - CARRY.clear_share) - calm * CARRY.clear_saving)
        *knot = *last;
    return status;
}

int sc_start_carry(struct sc_shot *shot, const struct sc_profile *shown)
{
    struct sc_profile *knots = shot->carry;
    int status = SC_OK;
    shot->carry_time = shot->now;
    if (shown)
        knots[1] = knots[2] = *shown;
    for (int i = shown ? 3 : 1; i < 4 && !status; i++)
        status = plan_knot(shot, i);
    knots[0] = knots[1];
    return status;
}

int sc_advance_carry(struct sc_shot *shot)
{
    int status = SC_OK;
    while (!status && shot->now >= shot->carry_time + SC_VIDEO.between_knots) {
        shot->carry_time += SC_VIDEO.between_knots;
        memmove(shot->carry, shot->carry + 1, 3 * sizeof *shot->carry);
        if (shot->keys.count)
            status = plan_knot(shot, 3);
    }
    return status;
}

bool sc_carry_rests(const struct sc_shot *shot)
{
    const struct sc_profile *knots = shot->carry;
    bool rests = true;
    for (int i = 1; i < 4; i++) {
        rests &= knots[i].count == knots->count;
        for (int x = 0; x < knots->count; x++)
            rests &= knots[i].scales[x] == knots->scales[x];
    }
    return rests;
}

/* Evaluates the spline by de Boor's algorithm. A profile at rest skips that, to avoid rounding. */
struct sc_profile sc_carried_profile(const struct sc_shot *shot, float length)
{
    if (sc_carry_rests(shot))
        return sc_blend_profiles(shot->carry, shot->carry, 0, length);
    const float share = (float)(shot->now - shot->carry_time) / (float)SC_VIDEO.between_knots;
    struct sc_profile blends[4];
    memcpy(blends, shot->carry, sizeof blends);
    for (int count = 3; count; count--)
        for (int i = 0; i < count; i++)
            blends[i] = sc_blend_profiles(blends + i, blends + i + 1,
                                          (share + (float)(count - 1 - i)) / (float)count, length);
    return blends[0];
}
