/* One axis of a shot, followed from frame to frame. Its seams and its profile are held until a
 * change is clearly cheaper, and that change is then made in a glide. */
#ifndef SC_CORE_PLAN_SHOT_H
#define SC_CORE_PLAN_SHOT_H

#include "core/plan/keys.h"

struct sc_shot {
    /* The caller sets these for each frame. `problem` has that frame alone. */
    struct sc_worker *worker;
    struct sc_workspace *space;
    const struct sc_lookahead *ahead;
    struct sc_problem problem;

    int64_t now;
    struct sc_price price; /* of a recent frame */
    float crushed;         /* for a frame that is alone, as sc_crushed_share() gives it */
    bool has_plan;
    bool is_fresh; /* the shot has no plan yet; a caller sets this to act as at a cut */
    bool is_live, is_camera_fixed;
    bool is_final; /* the profile is kept until the camera moves */
    int64_t review_due, glide_start;
    int glide; /* microseconds that the last glide takes */
    struct sc_keys keys;

    struct sc_seams seams;
    float seams_harm; /* what they cost when they were chosen */
    struct sc_profile from, goal;

    bool is_carried;             /* the profile is that of `carry` instead */
    struct sc_profile carry[4];  /* the knots of a cubic B-spline through time */
    int64_t carry_time;          /* of the second knot */
    int64_t crossed_until;       /* a subject is taken to cross the picture before this time */
    struct sc_analysis reviewed; /* when live, the last review's frame, for its luma */

    bool is_unplaced;          /* the next path need not go on from the last */
    bool glides_into_place;    /* from `old_first` onto the path */
    int last_first, old_first; /* of the window: in the last frame, and before the seams changed */
    int origin, stride;        /* in pixels: the path's position 0, and the step to the next */
    struct sc_knots knots;
    struct sc_path path;
};

/* tracker.c: called for each frame in order. Gives its carving and landing. */
int sc_follow_shot(struct sc_shot *shot, struct sc_carving *carving, struct sc_landing *landing);

/* held_seams.c: returns a negative status, or whether the seams have changed. */
int sc_review_seams(struct sc_shot *shot, bool at_once);
/* Whether a protected region has moved into the seams. */
bool sc_is_region_in_the_way(const struct sc_shot *shot);

/* window.c: returns a negative status, or whether there is a new profile to glide to. */
int sc_review_profile(struct sc_shot *shot);
/* Plans the path as far as this frame, and moves the warp's window along it. */
int sc_move_window(struct sc_shot *shot, struct sc_warp *warp);

/* carry.c: starts from rest at `shown`, or anywhere if that is NULL. There must be a key frame. */
int sc_start_carry(struct sc_shot *shot, const struct sc_profile *shown);
/* Plans the knots that this frame needs. */
int sc_advance_carry(struct sc_shot *shot);
bool sc_carry_rests(const struct sc_shot *shot);
struct sc_profile sc_carried_profile(const struct sc_shot *shot, float length);

static inline float sc_shot_inertia(const struct sc_shot *shot)
{
    return shot->is_camera_fixed && !shot->is_carried ? SC_VIDEO.fixed_inertia : 1;
}

static inline bool sc_is_clearly_cheaper(const struct sc_shot *shot, float fresh, float held)
{
    return fresh <
           held * (1 - SC_VIDEO.clear_share) - SC_VIDEO.clear_saving * sc_shot_inertia(shot);
}

/* Eases from 0 to 1 over the current glide (smoothstep). */
static inline float sc_glide_progress(const struct sc_shot *shot)
{
    const int64_t elapsed = shot->now - shot->glide_start;
    const float share = elapsed < shot->glide ? (float)elapsed / (float)shot->glide : 1;
    return share * share * (3 - 2 * share);
}

#endif
