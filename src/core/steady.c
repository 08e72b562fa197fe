/* One carving is held until another is clearly better, and then reached by a glide. While the
 * camera stands still it is held whatever happens, since any change would move the background. */
#include "core/steady.h"

#include <stdlib.h>

#include "core/motion.h"
#include "core/squeeze.h"

#define SECOND 1000000
#define LOOKAHEAD (4 * SECOND)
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

/* The carving of one size. */
struct track {
    struct sc_plan goal, leading, shown;
};

struct sc_steady {
    int depth, capacity;
    int64_t added, followed, planned; /* counts of frames */
    int64_t given_time, claims_due, plan_due;
    bool anchored;
    struct sc_sketch anchor; /* the view when the camera came to rest */
    struct sc_plan fresh;
    struct sc_stakes stakes[2];
    struct track *tracks;
    struct moment moments[];
};

static struct moment *moment_at(const struct sc_steady *steady, int64_t number)
{
    return (struct moment *)&steady->moments[number % steady->capacity];
}

int sc_steady_depth(const sc_picture *shape, int copies)
{
    sc_picture frame = *shape;
    size_t size = sc_picture_lay_out(&frame, NULL) * (size_t)copies;
    int scarce = sc_clamp((int)(MOST_BYTES_AHEAD / size), FEWEST_FRAMES_AHEAD, ENOUGH_FRAMES_AHEAD);
    return sc_clamp((int)(USUAL_BYTES_AHEAD / size), scarce, SC_MOST_FRAMES_AHEAD);
}

struct sc_steady *sc_steady_create(const struct sc_context *context, int capacity)
{
    /* One more, for the frame before. Pages that a photo does not reach are never touched. */
    capacity++;
    struct sc_steady *steady = malloc(sizeof *steady + (size_t)capacity * sizeof *steady->moments);
    struct track *tracks = malloc((size_t)context->size_count * sizeof *tracks);
    if (!steady || !tracks) {
        free(steady);
        free(tracks);
        return NULL;
    }
    steady->tracks = tracks;
    steady->depth = context->frames_ahead;
    steady->capacity = capacity;
    steady->added = steady->followed = steady->planned = steady->claims_due = 0;
    return steady;
}

void sc_steady_destroy(struct sc_steady *steady)
{
    if (steady)
        free(steady->tracks);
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
    const struct sc_sketch *sketches[SC_MOST_FRAMES_AHEAD];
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

static int review_track(struct sc_steady *steady, struct sc_worker *worker, struct track *track,
                        const struct sc_brief *brief, bool afresh)
{
    if (afresh) {
        int status = sc_plan_in_cheaper_order(worker, &track->goal, steady->stakes, brief);
        sc_plan_copy(&track->leading, &track->goal);
        sc_plan_copy(&track->shown, &track->goal);
        return status;
    }
    steady->fresh.first = track->goal.first;
    int status = sc_plan_squeeze(worker, &steady->fresh, steady->stakes, brief);
    for (int axis = 0; axis < 2 && !status; axis++) {
        const struct sc_warp *fresh = &steady->fresh.warps[axis];
        struct sc_warp *goal = &track->goal.warps[axis];
        if (fresh->width != fresh->source_width &&
            4 * sc_warp_harm(fresh, &steady->stakes[axis]) <
                3 * sc_warp_harm(goal, &steady->stakes[axis]))
            sc_warp_copy(goal, fresh);
    }
    return status;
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
    struct sc_brief brief = {.sketches = prospect.sketches,
                             .count = at_rest ? prospect.count : prospect.followed_count,
                             .cautious = at_rest && !prospect.is_whole};
    int status = SC_OK;
    for (int i = 0; i < worker->context->size_count && !status; i++) {
        brief.size = &worker->context->sizes[i];
        status = review_track(steady, worker, &steady->tracks[i], &brief, afresh);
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

int sc_steady_plan(struct sc_steady *steady, struct sc_worker *worker, struct sc_plan *plans)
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
    for (int i = 0; i < worker->context->size_count; i++) {
        struct track *track = &steady->tracks[i];
        for (int axis = 0; axis < 2; axis++) {
            approach(&track->leading.warps[axis], &track->goal.warps[axis], elapsed);
            approach(&track->shown.warps[axis], &track->leading.warps[axis], elapsed);
        }
        sc_plan_copy(&plans[i], &track->shown);
    }
    steady->planned++;
    return SC_OK;
}
