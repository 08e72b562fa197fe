/* One carving is held until another is clearly better, and then reached by a glide. While the
 * camera stands still it is held whatever happens, since any change would move the background. */
#include "core/plan/temporal.h"

#include <stdlib.h>

#include "core/analyse/motion.h"
#include "core/plan/squeeze.h"

#define SECOND 1000000
#define LOOKAHEAD (4 * SECOND)
#define MIN_FRAMES_AHEAD 4
/* Frames that are held cost memory, and the time to fault it in. The larger sum is spent only if
 * the smaller would hold too few to follow a subject. */
#define USUAL_BYTES_AHEAD ((size_t)192 << 20)
#define MAX_BYTES_AHEAD ((size_t)400 << 20)
#define ENOUGH_FRAMES_AHEAD 32
/* A moving camera's carving is made for this much of what comes next. */
#define FOLLOWED (5 * SECOND / 4)
#define BETWEEN_PLANS (SECOND / 4)
#define BETWEEN_CONSTRAINTS (SECOND / 2)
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
    struct sc_analysis analysis;
};

/* The carving of one size. */
struct track {
    struct sc_plan goal, leading, shown;
};

struct sc_temporal_state {
    int depth, capacity;
    int64_t added, followed, planned; /* counts of frames */
    int64_t given_time, constraints_due, plan_due;
    bool anchored;
    struct sc_analysis anchor; /* the view when the camera came to rest */
    struct sc_plan fresh;
    struct sc_cost_map cost_map[2];
    struct track *tracks;
    struct moment moments[];
};

static struct moment *moment_at(const struct sc_temporal_state *temporal, int64_t number)
{
    return (struct moment *)&temporal->moments[number % temporal->capacity];
}

int sc_temporal_depth(const sc_picture *shape, int copies)
{
    sc_picture frame = *shape;
    size_t size = sc_picture_lay_out(&frame, NULL) * (size_t)copies;
    int scarce = sc_clamp((int)(MAX_BYTES_AHEAD / size), MIN_FRAMES_AHEAD, ENOUGH_FRAMES_AHEAD);
    return sc_clamp((int)(USUAL_BYTES_AHEAD / size), scarce, SC_MAX_FRAMES_AHEAD);
}

struct sc_temporal_state *sc_temporal_create(const struct sc_context *context, int capacity)
{
    /* One more, for the frame before. Pages that a photo does not reach are never touched. */
    capacity++;
    struct sc_temporal_state *temporal =
        malloc(sizeof *temporal + (size_t)capacity * sizeof *temporal->moments);
    struct track *tracks = malloc((size_t)context->size_count * sizeof *tracks);
    if (!temporal || !tracks) {
        free(temporal);
        free(tracks);
        return NULL;
    }
    temporal->tracks = tracks;
    temporal->depth = context->frames_ahead;
    temporal->capacity = capacity;
    temporal->added = temporal->followed = temporal->planned = temporal->constraints_due = 0;
    return temporal;
}

void sc_temporal_destroy(struct sc_temporal_state *temporal)
{
    if (temporal)
        free(temporal->tracks);
    free(temporal);
}

struct sc_analysis *sc_temporal_add(struct sc_temporal_state *temporal, int64_t time_us)
{
    struct moment *moment = moment_at(temporal, temporal->added);
    moment->time = 0;
    if (temporal->added) {
        uint64_t step = time_us > temporal->given_time
                            ? (uint64_t)time_us - (uint64_t)temporal->given_time
                            : USUAL_FRAME;
        moment->time = moment_at(temporal, temporal->added - 1)->time +
                       (step < SECOND ? (int64_t)step : SECOND);
    }
    temporal->given_time = time_us;
    temporal->added++;
    moment->analysis.has_constraints = moment->time >= temporal->constraints_due;
    if (moment->analysis.has_constraints)
        temporal->constraints_due = moment->time + BETWEEN_CONSTRAINTS;
    return &moment->analysis;
}

int64_t sc_temporal_horizon(const struct sc_temporal_state *temporal, int64_t number)
{
    int64_t last_time = moment_at(temporal, number)->time + LOOKAHEAD;
    for (int64_t i = number; i < temporal->added; i++)
        if (moment_at(temporal, i)->time >= last_time || i - number + 1 == temporal->depth)
            return i + 1;
    return temporal->added + 1;
}

/* What can be seen of the rest of the current shot. */
struct prospect {
    const struct sc_analysis *analyses[SC_MAX_FRAMES_AHEAD];
    int count, followed_count;
    bool is_whole;
};

static void look_ahead(const struct sc_temporal_state *temporal, struct prospect *prospect,
                       int64_t horizon)
{
    const struct moment *now = moment_at(temporal, temporal->planned);
    int64_t end = temporal->planned + 1;
    *prospect = (struct prospect){.analyses = {&now->analysis}, .count = 1, .followed_count = 1};
    for (; end < temporal->followed && !moment_at(temporal, end)->change.is_cut; end++) {
        const struct moment *moment = moment_at(temporal, end);
        prospect->analyses[prospect->count++] = &moment->analysis;
        prospect->followed_count += moment->time - now->time <= FOLLOWED;
    }
    prospect->is_whole = end < horizon;
}

/* Someone may block the view for a while, so any of a few frames ahead will do. */
static bool stays_in_view(const struct sc_analysis *view, const struct prospect *prospect, int from)
{
    for (int i = from; i < prospect->count; i += sc_div_up(prospect->count, 8))
        if (sc_is_same_view(view, prospect->analyses[i]))
            return true;
    return false;
}

static int review_track(struct sc_temporal_state *temporal, struct sc_worker *worker,
                        struct track *track, const struct sc_brief *brief, bool afresh)
{
    if (afresh) {
        int status = sc_plan_in_cheaper_order(worker, &track->goal, temporal->cost_map, brief);
        sc_plan_copy(&track->leading, &track->goal);
        sc_plan_copy(&track->shown, &track->goal);
        return status;
    }
    temporal->fresh.first = track->goal.first;
    int status = sc_plan_squeeze(worker, &temporal->fresh, temporal->cost_map, brief);
    for (int axis = 0; axis < 2 && !status; axis++) {
        const struct sc_warp *fresh = &temporal->fresh.warps[axis];
        struct sc_warp *goal = &track->goal.warps[axis];
        if (fresh->width != fresh->source_width &&
            4 * sc_warp_distortion(fresh, &temporal->cost_map[axis]) <
                3 * sc_warp_distortion(goal, &temporal->cost_map[axis]))
            sc_warp_copy(goal, fresh);
    }
    return status;
}

static int review_goal(struct sc_temporal_state *temporal, struct sc_worker *worker,
                       int64_t horizon, bool afresh)
{
    struct prospect prospect;
    look_ahead(temporal, &prospect, horizon);
    if (!afresh && temporal->anchored && stays_in_view(&temporal->anchor, &prospect, 0))
        return SC_OK;

    const struct sc_analysis *now = prospect.analyses[0];
    bool at_rest = stays_in_view(now, &prospect, prospect.followed_count - 1);
    temporal->anchored = at_rest;
    if (at_rest)
        temporal->anchor = *now;
    struct sc_brief brief = {.analyses = prospect.analyses,
                             .count = at_rest ? prospect.count : prospect.followed_count,
                             .cautious = at_rest && !prospect.is_whole};
    int status = SC_OK;
    for (int i = 0; i < worker->context->size_count && !status; i++) {
        brief.size = &worker->context->sizes[i];
        status = review_track(temporal, worker, &temporal->tracks[i], &brief, afresh);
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

int sc_temporal_plan(struct sc_temporal_state *temporal, struct sc_worker *worker,
                     struct sc_plan *plans)
{
    int64_t horizon = sc_temporal_horizon(temporal, temporal->planned);
    bool weigh_motion = worker->context->params.look != SC_LOOK_CLASSIC;
    for (; temporal->followed < horizon && temporal->followed < temporal->added;
         temporal->followed++) {
        struct moment *moment = moment_at(temporal, temporal->followed);
        moment->change =
            !temporal->followed
                ? (struct sc_change){.is_cut = true}
                : sc_follow_frame(&moment->analysis,
                                  &moment_at(temporal, temporal->followed - 1)->analysis,
                                  weigh_motion);
    }

    const struct moment *now = moment_at(temporal, temporal->planned);
    if (now->change.is_cut || now->time >= temporal->plan_due) {
        int status = review_goal(temporal, worker, horizon, now->change.is_cut);
        if (status)
            return status;
        temporal->plan_due = now->time + BETWEEN_PLANS;
    }
    int64_t elapsed =
        now->change.is_cut ? 0 : glide_time(now, moment_at(temporal, temporal->planned - 1));
    for (int i = 0; i < worker->context->size_count; i++) {
        struct track *track = &temporal->tracks[i];
        for (int axis = 0; axis < 2; axis++) {
            approach(&track->leading.warps[axis], &track->goal.warps[axis], elapsed);
            approach(&track->shown.warps[axis], &track->leading.warps[axis], elapsed);
        }
        sc_plan_copy(&plans[i], &track->shown);
    }
    temporal->planned++;
    return SC_OK;
}
