/* One carving is held until another is clearly better, and then reached by a glide. While the
 * camera stands still it is held whatever happens, since any change would move the background. */
#include "core/steady.h"

#include <stdlib.h>

#include "core/motion.h"
#include "core/squeeze.h"

#define SECOND 1000000
#define LOOKAHEAD (4 * SECOND)
#define MOST_FRAMES_AHEAD 240
#define FEWEST_FRAMES_AHEAD 4
/* Frames that are held cost memory, and the time to fault it in. The larger sum is spent only if
 * the smaller would hold too few to follow a subject. */
#define USUAL_BYTES_AHEAD ((size_t)192 << 20)
#define MOST_BYTES_AHEAD ((size_t)400 << 20)
#define ENOUGH_FRAMES_AHEAD 32
/* A moving camera's carving is made for this much of what comes next. */
#define FOLLOWED (5 * SECOND / 4)
#define BETWEEN_PLANS (SECOND / 4)
#define BETWEEN_CLAIMS (SECOND / 2)
/* Of each of the two lags that together make a glide start and end gently. */
#define GLIDE_LAG (SECOND / 5)
/* A picture that moves by this many cells a second hides a glide at full speed. */
#define BRISK_CELLS 16
#define SLOWEST_GLIDE 12
/* For times that stand still or run backwards. */
#define USUAL_FRAME (SECOND / 30)

struct moment {
    int64_t time;            /* always rising */
    struct sc_change change; /* since the frame before */
    struct sc_sketch sketch;
};

struct sc_steady {
    sc_picture shape;
    int depth, capacity;
    int64_t added, followed, planned; /* counts of frames */
    int64_t given_time, claims_due, plan_due;
    bool anchored;
    struct sc_sketch anchor; /* the view when the camera came to rest */
    struct sc_warp goal[2], leading[2], shown[2], fresh[2];
    struct sc_stakes stakes[2];
    struct moment moments[];
};

static struct moment *moment_at(const struct sc_steady *steady, int64_t number)
{
    return (struct moment *)&steady->moments[number % steady->capacity];
}

int sc_steady_depth(const sc_picture *shape)
{
    sc_picture frame = *shape;
    size_t size = sc_picture_lay_out(&frame, NULL);
    int scarce = sc_clamp((int)(MOST_BYTES_AHEAD / size), FEWEST_FRAMES_AHEAD, ENOUGH_FRAMES_AHEAD);
    return sc_clamp((int)(USUAL_BYTES_AHEAD / size), scarce, MOST_FRAMES_AHEAD);
}

struct sc_steady *sc_steady_create(const sc_picture *shape, int capacity)
{
    /* One more, for the frame before. Pages that a photo does not reach are never touched. */
    capacity++;
    struct sc_steady *steady = malloc(sizeof *steady + (size_t)capacity * sizeof *steady->moments);
    if (!steady)
        return NULL;
    steady->shape = *shape;
    steady->depth = sc_steady_depth(shape);
    steady->capacity = capacity;
    steady->added = steady->followed = steady->planned = steady->claims_due = 0;
    return steady;
}

void sc_steady_destroy(struct sc_steady *steady)
{
    free(steady);
}

struct sc_sketch *sc_steady_add(struct sc_steady *steady, int64_t time_us)
{
    struct moment *moment = moment_at(steady, steady->added);
    moment->time = 0;
    if (steady->added) {
        uint64_t step = time_us > steady->given_time
                            ? (uint64_t)time_us - (uint64_t)steady->given_time
                            : USUAL_FRAME;
        moment->time =
            moment_at(steady, steady->added - 1)->time + (step < SECOND ? (int64_t)step : SECOND);
    }
    steady->given_time = time_us;
    steady->added++;
    moment->sketch.has_claims = moment->time >= steady->claims_due;
    if (moment->sketch.has_claims)
        steady->claims_due = moment->time + BETWEEN_CLAIMS;
    return &moment->sketch;
}

int64_t sc_steady_horizon(const struct sc_steady *steady, int64_t number)
{
    int64_t last_time = moment_at(steady, number)->time + LOOKAHEAD;
    for (int64_t i = number; i < steady->added; i++)
        if (moment_at(steady, i)->time >= last_time || i - number + 1 == steady->depth)
            return i + 1;
    return steady->added + 1;
}

/* What can be seen of the rest of the current shot. */
struct prospect {
    const struct sc_sketch *sketches[MOST_FRAMES_AHEAD];
    int count, followed_count;
    bool is_whole;
};

static void look_ahead(const struct sc_steady *steady, struct prospect *prospect, int64_t horizon)
{
    const struct moment *now = moment_at(steady, steady->planned);
    int64_t end = steady->planned + 1;
    *prospect = (struct prospect){.sketches = {&now->sketch}, .count = 1, .followed_count = 1};
    for (; end < steady->followed && !moment_at(steady, end)->change.is_cut; end++) {
        const struct moment *moment = moment_at(steady, end);
        prospect->sketches[prospect->count++] = &moment->sketch;
        prospect->followed_count += moment->time - now->time <= FOLLOWED;
    }
    prospect->is_whole = end < horizon;
}

/* Someone may block the view for a while, so any of a few frames ahead will do. */
static bool stays_in_view(const struct sc_sketch *view, const struct prospect *prospect, int from)
{
    for (int i = from; i < prospect->count; i += sc_div_up(prospect->count, 8))
        if (sc_is_same_view(view, prospect->sketches[i]))
            return true;
    return false;
}

static bool is_clearly_better(const struct sc_steady *steady, enum sc_axis axis)
{
    const struct sc_warp *fresh = &steady->fresh[axis];
    return fresh->width != fresh->source_width &&
           4 * sc_warp_harm(fresh, &steady->stakes[axis]) <
               3 * sc_warp_harm(&steady->goal[axis], &steady->stakes[axis]);
}

static int review_goal(struct sc_steady *steady, struct sc_worker *worker, int64_t horizon,
                       bool afresh)
{
    struct prospect prospect;
    look_ahead(steady, &prospect, horizon);
    if (!afresh && steady->anchored && stays_in_view(&steady->anchor, &prospect, 0))
        return SC_OK;

    const struct sc_sketch *now = prospect.sketches[0];
    bool at_rest = stays_in_view(now, &prospect, prospect.followed_count - 1);
    steady->anchored = at_rest;
    if (at_rest)
        steady->anchor = *now;
    int status = sc_plan_squeeze(
        worker, steady->fresh, steady->stakes, &steady->shape, prospect.sketches,
        at_rest ? prospect.count : prospect.followed_count, at_rest && !prospect.is_whole);
    for (enum sc_axis axis = SC_AXIS_WIDTH; axis <= SC_AXIS_HEIGHT && !status; axis++) {
        if (afresh || is_clearly_better(steady, axis))
            sc_warp_copy(&steady->goal[axis], &steady->fresh[axis]);
        if (afresh) {
            sc_warp_copy(&steady->leading[axis], &steady->goal[axis]);
            sc_warp_copy(&steady->shown[axis], &steady->goal[axis]);
        }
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
static int64_t glide_time(const struct moment *now, const struct moment *before)
{
    int elapsed = (int)(now->time - before->time);
    int hidden = sc_min(now->change.travel, 256 * BRISK_CELLS) * (SECOND / 256 / BRISK_CELLS);
    return sc_clamp(hidden, elapsed / SLOWEST_GLIDE, elapsed);
}

int sc_steady_plan(struct sc_steady *steady, struct sc_worker *worker, struct sc_warp warps[2])
{
    int64_t horizon = sc_steady_horizon(steady, steady->planned);
    bool weigh_motion = worker->context->params.look != SC_LOOK_CLASSIC;
    for (; steady->followed < horizon && steady->followed < steady->added; steady->followed++) {
        struct moment *moment = moment_at(steady, steady->followed);
        moment->change =
            !steady->followed
                ? (struct sc_change){.is_cut = true}
                : sc_follow_frame(&moment->sketch, &moment_at(steady, steady->followed - 1)->sketch,
                                  weigh_motion);
    }

    const struct moment *now = moment_at(steady, steady->planned);
    if (now->change.is_cut || now->time >= steady->plan_due) {
        int status = review_goal(steady, worker, horizon, now->change.is_cut);
        if (status)
            return status;
        steady->plan_due = now->time + BETWEEN_PLANS;
    }
    int64_t elapsed =
        now->change.is_cut ? 0 : glide_time(now, moment_at(steady, steady->planned - 1));
    for (int axis = 0; axis < 2; axis++) {
        approach(&steady->leading[axis], &steady->goal[axis], elapsed);
        approach(&steady->shown[axis], &steady->leading[axis], elapsed);
        sc_warp_copy(&warps[axis], &steady->shown[axis]);
    }
    steady->planned++;
    return SC_OK;
}
