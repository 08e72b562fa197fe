/* The planner of the classic look when it is steady. Its pixels are pinned, and so is this folder.
 *
 * One carving is held until another is clearly better, and then reached by a glide. While the
 * camera stands still it is held whatever happens, since any change would move the background. */

#include <stdlib.h>

#include "core/analyse/motion.h"
#include "core/plan/layout.h"
#include "core/plan/steady_classic/squeeze.h"

/* A moving camera's carving is made for this much of what comes next. */
#define FOLLOWED (5 * SC_SECOND / 4)
#define BETWEEN_PLANS (SC_SECOND / 4)

/* Of each of the two lags that together make a glide start and end gently. */
#define GLIDE_LAG (SC_SECOND / 5)
/* A picture that moves by this many cells a second hides a glide at full speed. */
#define BRISK_CELLS 16
#define SLOWEST_GLIDE 12

struct track {
    int64_t review_due;
    bool anchored;
    struct sc_analysis anchor; /* the view when the camera came to rest */
    struct sc_warp fresh[2], goal[2], leading[2], shown[2]; /* by axis */
    struct sc_energy_map energy_maps[2];
};

/* Someone may block the view for a while, so any of a few frames ahead will do. */
static bool stays_in_view(const struct sc_analysis *view, const struct sc_lookahead *ahead,
                          int from)
{
    for (int i = from; i < ahead->count; i += sc_div_up(ahead->count, 8))
        if (sc_is_same_view(view, ahead->frames[i]))
            return true;
    return false;
}

static int review_goal(struct sc_worker *worker, struct track *track, const sc_size *size,
                       const struct sc_lookahead *ahead)
{
    const struct sc_analysis *now = ahead->frames[0];
    if (!now->change.is_cut && track->anchored && stays_in_view(&track->anchor, ahead, 0))
        return SC_OK;
    int followed = 0;
    while (followed < ahead->count && ahead->frames[followed]->time - now->time <= FOLLOWED)
        followed++;
    bool at_rest = track->anchored = stays_in_view(now, ahead, followed - 1);
    if (at_rest)
        track->anchor = *now;
    struct sc_squeeze squeeze = {size, ahead->frames, at_rest ? ahead->count : followed,
                                 at_rest && !ahead->is_whole, track->energy_maps};
    if (now->change.is_cut) {
        int status = sc_squeeze(worker, track->goal, &squeeze);
        for (int axis = 0; axis < 2; axis++) {
            sc_warp_copy(&track->leading[axis], &track->goal[axis]);
            sc_warp_copy(&track->shown[axis], &track->goal[axis]);
        }
        return status;
    }
    int status = sc_squeeze(worker, track->fresh, &squeeze);
    for (int axis = 0; axis < 2 && !status; axis++) {
        const struct sc_warp *fresh = &track->fresh[axis];
        struct sc_warp *goal = &track->goal[axis];
        if (fresh->width != fresh->source_width &&
            4 * sc_warp_distortion(fresh, &track->energy_maps[axis]) <
                3 * sc_warp_distortion(goal, &track->energy_maps[axis]))
            sc_warp_copy(goal, fresh);
    }
    return status;
}

/* Steps are rounded up, so that the goal is reached exactly and the picture then stands still. */
static void approach(struct sc_warp *warp, const struct sc_warp *goal, int64_t elapsed)
{
    int64_t span = elapsed + GLIDE_LAG;
    for (int i = 0; i < sc_warp_knot_count(warp); i++) {
        int64_t gap = goal->knots[i] - warp->knots[i];
        warp->knots[i] += (int32_t)((gap * elapsed + (gap < 0 ? 1 - span : span - 1)) / span);
    }
}

/* A glide hides in the picture's own movement, so in a calm picture it takes longer. */
static int64_t glide_time(const struct sc_analysis *now, int elapsed)
{

    int hidden = sc_min(now->change.travel, 256 * BRISK_CELLS) * (SC_SECOND / 256 / BRISK_CELLS);
    return sc_clamp(hidden, elapsed / SLOWEST_GLIDE, elapsed);
}

static int lay_out(struct sc_worker *worker, struct sc_layout *layout, const sc_size *size,
                   const struct sc_lookahead *ahead, void *memory)
{
    struct track *track = memory;
    const struct sc_analysis *now = ahead->frames[0];
    if (now->change.is_cut || now->time >= track->review_due) {
        int status = review_goal(worker, track, size, ahead);
        if (status)
            return status;
        track->review_due = now->time + BETWEEN_PLANS;
    }
    int64_t elapsed = now->change.is_cut ? 0 : glide_time(now, ahead->elapsed);
    for (int axis = 0; axis < 2; axis++) {
        approach(&track->leading[axis], &track->goal[axis], elapsed);
        approach(&track->shown[axis], &track->leading[axis], elapsed);
        sc_warp_copy(&layout->warps[axis], &track->shown[axis]);
        layout->seams[axis].span = 0;
    }
    layout->outcome = (struct sc_outcome){.window = 1};
    return SC_OK;
}

const struct sc_planner sc_planner_steady_classic = {.cuts_rigidly = true,
                                                     .lay_out = lay_out,
                                                     .track_size = sizeof(struct track),
                                                     .plan = sc_follow_layout};
