/* Takes a shot from frame to frame, and decides when its seams and its profile are reviewed. */
#include "core/plan/shot.h"

#include "core/analyse/motion.h"

/* The share of the look-ahead that shows the same view, which a passer-by may block for a time. */
static float stillness(const struct sc_lookahead *ahead)
{
    enum { SAMPLES = 4 };
    int same = 0;
    if (ahead->count == 1)
        return ahead->frames[0]->change.travel < SC_VIDEO.still_travel;
    for (int i = 1; i <= SAMPLES; i++)
        same += sc_is_same_view(ahead->frames[0], ahead->frames[(ahead->count - 1) * i / SAMPLES]);
    return (float)same / SAMPLES;
}

static int next_glide(const struct sc_shot *shot)
{
    return shot->is_carried ? SC_VIDEO.carry.glide : SC_VIDEO.glide;
}

static float length_after_seams(const struct sc_shot *shot)
{
    return (float)shot->problem.goal.carved /
           (float)(shot->problem.source_width - shot->seams.set.taken);
}

static void add_keys(struct sc_shot *shot, const struct sc_seam_set *seams)
{
    sc_add_keys(&shot->keys, shot->space, shot->problem, shot->ahead, seams, shot->is_camera_fixed);
}

static struct sc_profile profile_now(const struct sc_shot *shot, float length)
{
    if (shot->is_carried)
        return sc_carried_profile(shot, length);
    const float share = sc_glide_progress(shot);
    return share < 1 ? sc_blend_profiles(&shot->from, &shot->goal, share, length) : shot->goal;
}

/* `warp` and `seams` have no window with which to follow a subject. A warp that smooth seams bend
 * has no profile either. */
static bool needs_carrying(struct sc_shot *shot)
{
    const enum sc_method method = shot->worker->context->method.named;
    if ((method != SC_METHOD_WARP && method != SC_METHOD_SEAMS) ||
        shot->problem.goal.seams == SC_SMOOTH_SEAMS)
        return false;
    if (shot->is_fresh) {
        shot->crossed_until = 0;
        add_keys(shot, &(struct sc_seam_set){0});
    }
    /* Live mode can mistake a large moving subject for a pan, so it checks the last review too. */
    if (shot->is_live) {
        const struct sc_analysis *frame = shot->ahead->frames[0];
        shot->is_camera_fixed |= !shot->is_fresh && sc_is_same_view(&shot->reviewed, frame);
        shot->reviewed = *frame;
    }
    if (sc_is_crossed(&shot->keys))
        shot->crossed_until = shot->now + SC_VIDEO.carry.linger;
    return !shot->is_camera_fixed || shot->now < shot->crossed_until;
}

static int review(struct sc_shot *shot)
{
    const struct sc_lookahead *ahead = shot->ahead;
    const struct sc_goal *goal = &shot->problem.goal;
    bool has_key = !shot->is_fresh;
    for (int i = 0; i < ahead->count && !has_key; i++)
        has_key = sc_is_key_frame(ahead->frames[i]);
    const bool at_once = shot->is_fresh || sc_is_region_in_the_way(shot);
    /* There is no review near the end of a shot, where a glide could not finish. */
    const bool is_due = shot->now >= shot->review_due && sc_glide_progress(shot) == 1 &&
                        !sc_ends_within(ahead, next_glide(shot));
    if (!has_key || !(at_once || is_due))
        return SC_OK;
    /* Dropping held seams moves the background, so it takes surer signs that the camera moves. */
    const bool holds_seams =
        !shot->is_fresh && goal->seams == SC_CHEAP_SEAMS && shot->seams.set.count;
    shot->is_camera_fixed = stillness(ahead) > (holds_seams ? 0 : 0.5f);
    /* Under a fixed camera the look-ahead changes slowly, so every other review will do. */
    shot->review_due = shot->now + (int64_t)SC_VIDEO.between_reviews *
                                       (shot->is_camera_fixed && !shot->is_live ? 2 : 1);
    const struct sc_profile shown = profile_now(shot, length_after_seams(shot));
    const bool was_carried = shot->is_carried && !shot->is_fresh;
    if (shot->is_carried)
        shot->goal = shown;
    shot->is_carried = needs_carrying(shot) || (was_carried && !sc_carry_rests(shot));
    /* A warp of the whole picture moves a fixed background only for a subject that crosses it. */
    const bool was_final = shot->is_final && !at_once;
    shot->is_final = shot->is_camera_fixed && !goal->may_trim && !shot->is_carried;
    if (was_final && shot->is_final && goal->seams != SC_MOSTLY_SEAMS)
        return SC_OK;

    const int has_new_seams = sc_review_seams(shot, at_once);
    if (has_new_seams < 0)
        return has_new_seams;
    /* New seams leave another picture, on which the old profile and path mean nothing. */
    if ((shot->is_unplaced = has_new_seams || shot->is_fresh)) {
        sc_restart_keys(&shot->keys, ahead);
        shot->knots.time = shot->now;
        shot->old_first = shot->last_first;
    }
    add_keys(shot, &shot->seams.set);
    int glides = false; /* or a negative status */
    if (!shot->keys.count) {
        shot->is_carried = false;
        shot->from = shot->goal = sc_even_profile(1, length_after_seams(shot));
    } else if (shot->is_carried) {
        /* New seams discard the key frames that showed the crossing, so its time is extended. */
        if (has_new_seams && shot->now < shot->crossed_until)
            shot->crossed_until = shot->now + SC_VIDEO.carry.linger;
        const int status =
            at_once || !was_carried ? sc_start_carry(shot, at_once ? NULL : &shown) : SC_OK;
        glides = status ? status : has_new_seams;
    } else if (has_new_seams || !(was_final && shot->is_final)) {
        glides = sc_review_profile(shot);
    }
    if (glides > 0) {
        shot->glide_start = shot->now;
        shot->glide = next_glide(shot);
    }
    if (at_once)
        shot->glide = 0;
    shot->is_fresh = shot->is_unplaced = false;
    return sc_min(glides, SC_OK);
}

int sc_follow_shot(struct sc_shot *shot, struct sc_carving *carving, struct sc_landing *landing)
{
    const struct sc_analysis *frame = shot->ahead->frames[0];
    shot->problem.captions = shot->keys.captions;
    const struct sc_problem problem = shot->problem;
    shot->now = frame->time;
    /* Until there is something to see, a shot keeps the plan of the one before. */
    if (!shot->has_plan) {
        const float length = sc_problem_length(&problem);
        shot->goal = sc_even_profile(problem.goal.may_trim ? length : 1, length);
        shot->origin = sc_max(problem.source_width - problem.goal.carved, 0) / 4 * 2;
        shot->stride = sc_pixels_per_position(problem.source_width);
        shot->is_live = shot->worker->context->frames_ahead == 1;
        shot->has_plan = true;
    }
    shot->is_fresh |= frame->change.is_cut;
    const bool was_fresh = shot->is_fresh;
    if (was_fresh)
        sc_restart_keys(&shot->keys, shot->ahead);
    else
        add_keys(shot, &shot->seams.set);
    int status = shot->is_carried ? sc_advance_carry(shot) : SC_OK;
    if (status || (status = review(shot)))
        return status;

    const float share = shot->seams.blend = sc_glide_progress(shot);
    const struct sc_problem rest = sc_after_seams(problem, sc_seams_taken(&shot->seams));
    struct sc_profile shown = profile_now(shot, sc_problem_length(&rest));
    carving->seams = shot->seams;
    const bool is_moving = share < 1 || (shot->is_carried && !sc_carry_rests(shot));
    sc_warp_of_profile(&carving->warp, &shown, &rest, is_moving);
    if ((status = sc_move_window(shot, &carving->warp)))
        return status;
    shown.first = (float)carving->warp.first / SC_SUBPIXEL / (float)rest.source_width;
    sc_land_carving(landing, share < 0.5f ? &shot->seams.old : &shot->seams.set, &shown, &problem);
    if (sc_is_key_frame(frame) && (frame->has_constraints || was_fresh)) {
        sc_study_problem(shot->space, &problem);
        shot->price = sc_price_of(&shot->space->map, landing);
    }
    return SC_OK;
}
