/* Chooses a shot's profile, and moves its window over the picture that the seams leave. The profile
 * belongs to the window, so a subject that is followed keeps one width. */
#include "core/plan/shot.h"

static int width_after_seams(const struct sc_shot *shot)
{
    return shot->problem.source_width - shot->seams.set.taken;
}

static float first_at(const struct sc_shot *shot, int position)
{
    return (float)(shot->origin + position * shot->stride) / (float)width_after_seams(shot);
}

/* A knot costs the mean of the key frames within its time, or failing those the nearest one. */
static void price_knot(float *costs, const struct sc_shot *shot, const struct sc_profile *profile,
                       int64_t time)
{
    const struct sc_straight_window *windows = shot->space->windows;
    const struct sc_key_frame *keys = shot->keys.at;
    int nearest = 0, first = 0, count = 0;
    for (int i = 0; i < shot->keys.count; i++) {
        int64_t distance = llabs(keys[i].time - time);
        nearest = distance < llabs(keys[nearest].time - time) ? i : nearest;
        if (distance <= SC_VIDEO.between_knots / 2 && !count++)
            first = i;
    }
    const float moved = count || shot->ahead->is_whole ? 0 : sc_expected_travel(&shot->keys, time);
    first = count ? first : nearest;
    count = sc_max(count, 1);
    for (int x = 0; x < shot->path.positions; x++) {
        const float at = first_at(shot, x), beyond = sc_maxf(at + profile->span - 1, 0);
        struct sc_straight_window expected;
        float sum = 0;
        if (moved)
            sc_lay_profile(&expected, profile, &keys->columns.terms,
                           sc_clampf(at - beyond - moved, 0, 1 - profile->span));
        for (int i = first; i < first + count; i++)
            sum += sc_straight_cost(&keys[i].columns, moved ? &expected : &windows[x]);
        /* The last position may overshoot the source's end, and must lose a tie. */
        costs[x] = sum / (float)count + beyond / 100;
    }
}

/* Finds the window's cheapest path for a profile, and leaves it in shot->path. */
static int plan_path(struct sc_shot *shot, const struct sc_profile *profile)
{
    struct sc_path *own = &shot->path;
    const int width = width_after_seams(shot);
    const int room = width - (int)(profile->span * (float)width + 0.5f);
    sc_pose_path(own, &shot->knots, !shot->is_unplaced, shot->keys.at[shot->keys.count - 1].time);
    own->positions = 1 + sc_max(sc_div_up(sc_max(room - shot->origin, 0), shot->stride),
                                own->is_moving_on ? own->position : 0);
    own->step = (float)shot->stride / (float)shot->problem.goal.carved;
    own->inertia = sc_shot_inertia(shot);
    own->reluctance = shot->is_camera_fixed && !shot->is_live ? SC_VIDEO.fixed_start : 0;
    own->is_live = shot->is_live;
    for (int x = 0; x < own->positions; x++)
        sc_lay_profile(&shot->space->windows[x], profile, &shot->keys.at->columns.terms,
                       sc_clampf(first_at(shot, x), 0, 1 - profile->span));
    for (int knot = 0; knot < own->knots; knot++)
        price_knot(own->costs[knot], shot, profile,
                   own->start + (int64_t)knot * SC_VIDEO.between_knots + SC_VIDEO.lead);
    return sc_find_path(shot->worker, own);
}

/* How far a path has moved from its mean, in bins, at each key frame. */
static void shifts_along(int *shifts, const struct sc_shot *shot)
{
    const int knots = shot->path.knots, *path = shot->path.at;
    float mean = 0;
    for (int knot = 0; knot < knots; knot++)
        mean += first_at(shot, path[knot]) / (float)knots;
    for (int i = 0; i < shot->keys.count; i++) {
        float at = sc_clampf((float)(shot->keys.at[i].time - shot->path.start) /
                                 (float)SC_VIDEO.between_knots,
                             0, (float)knots - 1);
        int knot = sc_min((int)at, knots - 2);
        float from = first_at(shot, path[knot]), to = first_at(shot, path[knot + 1]);
        shifts[i] = (int)floorf((from + (to - from) * (at - (float)knot) - mean) * SC_BINS + 0.5f);
    }
}

int sc_move_window(struct sc_shot *shot, struct sc_warp *warp)
{
    const bool has_room =
        shot->goal.span < 1 || (sc_glide_progress(shot) < 1 && shot->from.span < 1);
    while (shot->now >= shot->knots.time + SC_VIDEO.between_knots) {
        shot->path.at[0] = shot->knots.at[3];
        const int status = shot->keys.count && has_room ? plan_path(shot, &shot->goal) : SC_OK;
        if (status)
            return status;
        sc_settle_knots(&shot->knots, shot->path.at, true);
    }
    /* The path is clamped before it is smoothed, so the window eases into the source's ends. */
    const int room = warp->source_width * SC_SUBPIXEL - warp->span;
    const double first = sc_path_at(&shot->knots, shot->now, shot->origin * SC_SUBPIXEL,
                                    shot->stride * SC_SUBPIXEL, 0, room);
    const double lag = shot->glides_into_place ? 1 - sc_glide_progress(shot) : 0;
    shot->last_first = warp->first =
        sc_clamp((int)(first + (shot->old_first - first) * lag), 0, room);
    return SC_OK;
}

/* Stiffens every column in case someone walks into view later. If the carving could still be
 * changed in time, that caution is dropped when it costs more than SC_VIDEO.unseen_risk. */
static int find_cautious_profile(const struct sc_shot *shot, struct sc_profile *profile,
                                 const struct sc_columns *columns)
{
    const bool is_cautious =
        shot->is_camera_fixed && !shot->is_final && !(shot->ahead->is_whole && shot->is_fresh);
    struct sc_columns expected = *columns;
    if (!shot->ahead->is_whole && (shot->is_final || shot->is_live))
        for (int x = 0; x < SC_BINS; x++)
            expected.stiffness[x] +=
                SC_VIDEO.unseen * (shot->is_final ? 1.0f / SC_BINS : columns->scene[x]);
    int status = sc_find_profile(shot->worker, profile, &expected, &shot->problem.goal);
    if (status || !is_cautious)
        return status;
    struct sc_columns crowded = expected;
    struct sc_profile cautious;
    for (int x = 0; x < SC_BINS; x++)
        crowded.stiffness[x] += SC_VIDEO.unseen / SC_BINS;
    if (!(status = sc_find_profile(shot->worker, &cautious, &crowded, &shot->problem.goal)) &&
        sc_profile_cost(&cautious, &expected) <=
            sc_profile_cost(profile, &expected) + SC_VIDEO.unseen_risk)
        *profile = cautious;
    return status;
}

/* Finds a profile for a window at rest and one for a window that pans, and keeps the cheaper. */
static int find_best_profile(struct sc_shot *shot, struct sc_profile *best, float *least)
{
    const float length = shot->keys.at[0].columns.terms.length;
    int shifts[SC_MAX_KEY_FRAMES] = {0}, status;
    const struct sc_key_range coming =
        sc_keys_between(&shot->keys, shot->now - SC_VIDEO.between_reviews, INT64_MAX);
    for (int follows = 0; follows <= shot->problem.goal.may_trim; follows++) {
        struct sc_profile profile = sc_even_profile(sc_minf(length * 8 / 7, 1), length);
        struct sc_columns merged;
        if (follows) {
            if ((status = plan_path(shot, &profile)))
                return status;
            shifts_along(shifts, shot);
        }
        sc_merge_keys(&merged, &shot->keys, coming, shifts, shot->is_camera_fixed);
        if ((status = find_cautious_profile(shot, &profile, &merged)))
            return status;
        /* Positions are laid out so that a window can rest just where its profile was made for. */
        if (shot->is_unplaced && !follows)
            shot->origin = 2 * (int)(profile.first * (float)width_after_seams(shot) / 2 + 0.5f) %
                               shot->stride -
                           shot->stride;
        if ((status = plan_path(shot, &profile)))
            return status;
        if (!follows || shot->path.cost < *least) {
            *best = profile;
            *least = shot->path.cost;
        }
    }
    return SC_OK;
}

int sc_review_profile(struct sc_shot *shot)
{
    struct sc_profile fresh;
    float fresh_cost = 0;
    int status = find_best_profile(shot, &fresh, &fresh_cost);
    if (status || (status = plan_path(shot, shot->is_unplaced ? &fresh : &shot->goal)))
        return status;
    if (shot->is_unplaced)
        sc_settle_knots(&shot->knots, shot->path.at, false);
    else if (sc_is_clearly_cheaper(shot, fresh_cost, shot->path.cost))
        shot->seams.old = shot->seams.set;
    else
        return false;
    shot->from = shot->goal;
    shot->goal = fresh;
    shot->glides_into_place = shot->is_unplaced;
    return true;
}
