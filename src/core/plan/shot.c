/* The carving belongs to the window, not to the source, so a subject that is followed keeps one
 * width. It is held until another is clearly cheaper, and then reached by a glide. */
#include "core/plan/shot.h"

#include <math.h>
#include <string.h>

#include "core/analyse/motion.h"
#include "core/plan/seam_search.h"

#define BETWEEN_KEYS (SC_SECOND / 10)
#define BETWEEN_KNOTS (SC_SECOND / 5)
#define BETWEEN_REVIEWS (SC_SECOND / 2)
#define GLIDE (3 * SC_SECOND / 2)
/* The window is placed for what comes this much later, which leaves room ahead of a moving subject.
 */
#define LEAD (SC_SECOND / 20)
/* What a change must save: a share of the cost, and so much for each knot. */
#define CLEAR_SHARE 0.2f
#define CLEAR_SAVING 0.04f
/* For a change of seams that would move the whole picture by its width. */
#define SHIFT_COST 15.0f
/* Beside a fixed background any movement shows. */
#define FIXED_INERTIA 5
/* So a subject that will soon come into view by itself is waited for. */
#define FIXED_RELUCTANCE 4.0f
/* With no other frame to go by: as in struct sc_change. */
#define STILL_TRAVEL 8
/* For what may yet come into view, where a carving cannot be changed for it in time. */
#define UNSEEN_STIFFNESS 0.6f
/* Under a fixed camera someone may walk anywhere, so a hard squeeze must save this much. */
#define UNSEEN_RISK 0.5f
/* A change of scale shows more when things pass through it. */
#define PASSING_KINK 0.25f
/* Under a moving camera, lines and doubtful things are in one place only for a moment. */
#define FLEETING 0.15f

static float length_of(const struct sc_problem *problem)
{
    return (float)problem->carved / (float)problem->source_width;
}

static bool is_key(const struct sc_analysis *frame)
{
    return frame->has_subject && !frame->change.is_blank;
}

/* Text is sought in few frames. What two of them agree on holds for those between. */
static void note_text(struct sc_shot *shot, const struct sc_analysis *frame)
{
    for (int i = 0; i < sc_cell_count(frame->grid); i++) {
        bool is_text = frame->constraint[i] == SC_CONSTRAINT_TEXT;
        shot->captions[i] = is_text && shot->text[i];
        shot->text[i] = is_text;
    }
}

static void begin_shot(struct sc_shot *shot, const struct sc_lookahead *ahead)
{
    shot->is_fresh = true;
    shot->key_count = 0;
    memset(shot->text, 0, sizeof shot->text);
    memset(shot->captions, 0, sizeof shot->captions);
    for (int i = 0, seen = 0; i < ahead->count && seen < 2; i++)
        if (ahead->frames[i]->has_constraints) {
            note_text(shot, ahead->frames[i]);
            seen++;
        }
}

static void add_keys(struct sc_shot *shot, struct sc_problem problem,
                     const struct sc_lookahead *ahead, struct sc_cost_map *map)
{
    for (int i = 0; i < ahead->count; i++) {
        const struct sc_analysis *frame = ahead->frames[i];
        if (!is_key(frame) ||
            (shot->key_count && frame->time < shot->keys[shot->key_count - 1].time + BETWEEN_KEYS))
            continue;
        if (shot->key_count == SC_MAX_KEY_FRAMES)
            memmove(shot->keys, shot->keys + 1, --shot->key_count * sizeof *shot->keys);
        if (frame->has_constraints)
            note_text(shot, frame);
        problem.frames = &frame;
        problem.count = 1;
        sc_make_cost_map(map, &problem);
        shot->keys[shot->key_count++] = (struct sc_key_frame){frame->time, map->columns};
    }
}

/* Someone may block the view for a while, so most of a few frames ahead will do. */
static bool is_camera_fixed(const struct sc_lookahead *ahead)
{
    enum { SAMPLES = 4 };
    int same = 0;
    if (ahead->count == 1)
        return ahead->frames[0]->change.travel < STILL_TRAVEL;
    for (int i = 1; i <= SAMPLES; i++)
        same += sc_is_same_view(ahead->frames[0], ahead->frames[(ahead->count - 1) * i / SAMPLES]);
    return 2 * same > SAMPLES;
}

/* ---- The window's path ---- */

/* Even, so that the window rests on whole chroma samples. */
static int pixels_per_position(const struct sc_problem *problem)
{
    return 2 * sc_div_up(problem->source_width, 2 * (SC_MAX_POSITIONS - 2));
}

static float first_at(const struct sc_shot *shot, const struct sc_problem *problem, int position)
{
    return (float)(shot->origin + position * pixels_per_position(problem)) /
           (float)problem->source_width;
}

/* Adds a key frame's cost at each position, were all of it moved by a share of the source. */
static void add_costs(float *costs, int positions, const struct sc_shot *shot,
                      const struct sc_problem *problem, const struct sc_carving *carving,
                      const struct sc_columns *columns, float moved)
{
    for (int x = 0; x < positions; x++) {
        float first = first_at(shot, problem, x), beyond = sc_maxf(first + carving->span - 1, 0);
        costs[x] +=
            sc_carving_cost(carving, sc_clampf(first - beyond - moved, 0, 1 - carving->span),
                            columns, length_of(problem)) +
            beyond / 100;
    }
}

static float centre_of(const struct sc_columns *columns)
{
    float sum = 0, total = 1e-6f;
    for (int x = 0; x < SC_BINS; x++) {
        sum += columns->pull[x] * (float)x / SC_BINS;
        total += columns->pull[x];
    }
    return sum / total;
}

/* Beyond the look-ahead, a subject is expected to go on at the least speed that it has had of late.
 */
static float moved_by(const struct sc_shot *shot, int64_t time)
{
    enum { STRETCHES = 2, MAX_APART = 4 };
    /* Over a longer stretch, the subject map's noise counts for less. */
    int apart = sc_min((shot->key_count - 1) / STRETCHES, MAX_APART);
    const struct sc_key_frame *last = &shot->keys[shot->key_count - 1];
    if (apart < 2 || time < last->time || shot->is_whole)
        return 0;
    float low = 1, high = -1;
    for (const struct sc_key_frame *key = last; key > last - apart * STRETCHES; key -= apart) {
        float speed = (centre_of(&key->columns) - centre_of(&key[-apart].columns)) * SC_SECOND /
                      (float)(key->time - key[-apart].time);
        low = sc_minf(low, speed);
        high = sc_maxf(high, speed);
    }
    return (sc_maxf(low, 0) + sc_minf(high, 0)) *
           sc_minf((float)(time - last->time) / SC_SECOND, 1);
}

/* The mean of the key frames that are nearer to this time than to other knots, or else the nearest.
 */
static void price_knot(float *costs, const struct sc_shot *shot, const struct sc_problem *problem,
                       const struct sc_carving *carving, int64_t time)
{
    int nearest = 0, first = 0, count = 0;
    for (int i = 0; i < shot->key_count; i++) {
        int64_t distance = llabs(shot->keys[i].time - time);
        nearest = distance < llabs(shot->keys[nearest].time - time) ? i : nearest;
        if (distance <= BETWEEN_KNOTS / 2 && !count++)
            first = i;
    }
    memset(costs, 0, SC_MAX_POSITIONS * sizeof *costs);
    for (int i = 0; i < sc_max(count, 1); i++)
        add_costs(costs, shot->path.positions, shot, problem, carving,
                  &shot->keys[count ? first + i : nearest].columns,
                  count ? 0 : moved_by(shot, time));
    for (int x = 0; count && x < shot->path.positions; x++)
        costs[x] /= (float)count;
}

/* From the knot after those that are settled, or from the shot's start. The cost is for one knot.
 */
static int plan_path(struct sc_worker *worker, int path[SC_MAX_KNOTS], float *cost,
                     struct sc_shot *shot, const struct sc_problem *problem,
                     const struct sc_carving *carving)
{
    enum { MIN_KNOTS = 8 };
    struct sc_path_problem *own = &shot->path;
    int step = pixels_per_position(problem),
        room = problem->source_width - (int)(carving->span * (float)problem->source_width + 0.5f);
    own->is_moving_on = !shot->is_fresh;
    own->position = shot->knots[3];
    own->velocity = shot->knots[3] - shot->knots[2];
    own->positions = sc_max(sc_div_up(sc_max(room - shot->origin, 0), step),
                            own->is_moving_on ? own->position : 0) +
                     1;
    own->step = (float)step / (float)problem->carved;
    own->inertia = shot->is_camera_fixed ? FIXED_INERTIA : 1;
    own->reluctance = shot->is_camera_fixed && !shot->is_live ? FIXED_RELUCTANCE : 0;
    /* What cannot see ahead is often surprised. */
    own->gentleness = shot->is_live ? 3 : 1;
    int64_t start = shot->knot_time + (own->is_moving_on ? 3 * BETWEEN_KNOTS : 0);
    own->knots = sc_clamp((int)((shot->keys[shot->key_count - 1].time - start) / BETWEEN_KNOTS) + 2,
                          MIN_KNOTS, SC_MAX_KNOTS);
    for (int knot = 0; knot < own->knots; knot++)
        price_knot(own->costs[knot], shot, problem, carving,
                   start + (int64_t)knot * BETWEEN_KNOTS + LEAD);
    if (!sc_find_path(path, cost, own, &worker->planning))
        return sc_no_memory(worker->context);
    *cost /= (float)own->knots;
    return SC_OK;
}

/* ---- The carving ---- */

/* The key frames from `now` on as one, each moved by so many bins. */
static void merge_keys(struct sc_columns *merged, const struct sc_shot *shot, int64_t now,
                       const int *shifts)
{
    int first = shot->key_count - 1;
    while (first && shot->keys[first - 1].time > now - BETWEEN_REVIEWS)
        first--;
    float share = 1 / (float)(shot->key_count - first);
    float fleeting = shot->is_camera_fixed ? 1 : FLEETING;
    *merged = (struct sc_columns){0};
    for (int x = 0; x < SC_BINS; x++) {
        for (int i = first; i < shot->key_count; i++) {
            const struct sc_columns *key = &shot->keys[i].columns;
            int at = x + shifts[i], from = sc_clamp(at, 0, SC_BINS - 1);
            float inside = at == from ? share : 0, pull = inside * key->pull[from];
            merged->value[x] += inside * key->value[from];
            merged->stiffness[x] += inside * key->stiffness[from];
            merged->doubt[x] += inside * key->doubt[from] * fleeting;
            merged->scene[x] += share * key->scene[from];
            merged->detail[x] += share * key->detail[from];
            merged->cut[x] += x ? inside * key->cut[from] : 0;
            merged->kink[x] += inside * key->kink[from] * fleeting;
            merged->pull[x] += pull;
            merged->aim[x] +=
                (key->aim[from] - merged->aim[x]) * pull / sc_maxf(merged->pull[x], 1e-9f);
        }
        /* Subjects pass where a column's stiffness changes, and under a moving camera all detail
         * does. */
        float passing = shot->is_camera_fixed ? 0 : merged->detail[x];
        for (int i = first; i < shot->key_count; i++)
            passing +=
                share *
                fabsf(shot->keys[i].columns.stiffness[sc_clamp(x + shifts[i], 0, SC_BINS - 1)] -
                      merged->stiffness[x]);
        merged->kink[x] += PASSING_KINK * passing;
    }
}

/* How far a path has moved from its mean, at each key frame. */
static void shifts_along(int *shifts, const int *path, const struct sc_shot *shot,
                         const struct sc_problem *problem)
{
    int64_t start = shot->knot_time + (shot->is_fresh ? 0 : 3 * BETWEEN_KNOTS);
    float mean = 0;
    for (int knot = 0; knot < shot->path.knots; knot++)
        mean += first_at(shot, problem, path[knot]) / (float)shot->path.knots;
    for (int i = 0; i < shot->key_count; i++) {
        float at = sc_clampf((float)(shot->keys[i].time - start) / (int)BETWEEN_KNOTS, 0,
                             (float)shot->path.knots - 1);
        int knot = sc_min((int)at, shot->path.knots - 2);
        float from = first_at(shot, problem, path[knot]),
              to = first_at(shot, problem, path[knot + 1]);
        shifts[i] = (int)floorf((from + (to - from) * (at - (float)knot) - mean) * SC_BINS + 0.5f);
    }
}

/* Squeezes empty ground no more than a passer-by could bear, unless that would lose a subject. */
static int find_wary_carving(struct sc_carving *carving, const struct sc_columns *columns,
                             float length, unsigned candidates, struct sc_buffer *memory)
{
    struct sc_columns crowded = *columns;
    struct sc_carving bold;
    for (int x = 0; x < SC_BINS; x++)
        crowded.stiffness[x] += UNSEEN_STIFFNESS / SC_BINS;
    if (sc_find_carving(carving, &crowded, length, candidates, memory) ||
        sc_find_carving(&bold, columns, length, candidates, memory))
        return SC_ENOMEM;
    if (sc_carving_cost(&bold, bold.first, columns, length) + UNSEEN_RISK <
        sc_carving_cost(carving, carving->first, columns, length))
        *carving = bold;
    return SC_OK;
}

/* The cheaper of a carving for a window that rests, and one for a window that follows. */
static int find_carving(struct sc_worker *worker, struct sc_carving *best, float *least,
                        struct sc_shot *shot, const struct sc_problem *problem, int64_t now)
{
    unsigned candidates = problem->candidates;
    float length = length_of(problem), cost;
    int shifts[SC_MAX_KEY_FRAMES] = {0}, path[SC_MAX_KNOTS], status;
    for (int follows = 0; follows < (candidates & SC_CANDIDATE_CROP && length < 1 ? 2 : 1);
         follows++) {
        struct sc_carving carving = sc_even_carving(sc_minf(length * 8 / 7, 1), length);
        if (follows) {
            if ((status = plan_path(worker, path, &cost, shot, problem, &carving)))
                return status;
            shifts_along(shifts, path, shot, problem);
        }
        struct sc_columns merged;
        merge_keys(&merged, shot, now, shifts);
        for (int x = 0; x < SC_BINS && !shot->is_whole; x++)
            merged.stiffness[x] += UNSEEN_STIFFNESS * (shot->is_final  ? 1.0f / SC_BINS
                                                       : shot->is_live ? merged.scene[x]
                                                                       : 0);
        bool is_wary =
            shot->is_camera_fixed && !shot->is_final && !(shot->is_whole && shot->is_fresh);
        if ((is_wary ? find_wary_carving : sc_find_carving)(&carving, &merged, length, candidates,
                                                            &worker->planning))
            return sc_no_memory(worker->context);
        /* So that a window that rests does so just where the carving was made for. */
        if (shot->is_fresh && !follows)
            shot->origin = 2 * (int)(carving.first * (float)problem->source_width / 2 + 0.5f) %
                               pixels_per_position(problem) -
                           pixels_per_position(problem);
        if ((status = plan_path(worker, path, &cost, shot, problem, &carving)))
            return status;
        if (!follows || cost < *least) {
            *best = carving;
            *least = cost;
        }
    }
    return SC_OK;
}

static bool is_clearly_cheaper(const struct sc_shot *shot, float fresh, float held)
{
    return fresh <
           held * (1 - CLEAR_SHARE) - CLEAR_SAVING * (shot->is_camera_fixed ? FIXED_INERTIA : 1);
}

static int review_carving(struct sc_worker *worker, struct sc_shot *shot,
                          const struct sc_problem *problem, int64_t now)
{
    struct sc_carving fresh;
    float fresh_cost = 0, held_cost;
    int path[SC_MAX_KNOTS], status = find_carving(worker, &fresh, &fresh_cost, shot, problem, now);
    if (status || (status = plan_path(worker, path, &held_cost, shot, problem,
                                      shot->is_fresh ? &fresh : &shot->goal)))
        return status;
    if (shot->is_fresh) {
        shot->knots[0] = 2 * path[0] - path[1];
        memcpy(shot->knots + 1, path, 3 * sizeof *path);
        shot->goal = fresh;
    } else if (is_clearly_cheaper(shot, fresh_cost, held_cost)) {
        shot->from = shot->goal;
        shot->goal = fresh;
        shot->glide_start = now;
    }
    return SC_OK;
}

/* From 0 to 1, gently at both ends. */
static float glided(const struct sc_shot *shot, int64_t now)
{
    float share =
        now - shot->glide_start < GLIDE ? (float)(now - shot->glide_start) / (int)GLIDE : 1;
    return share * share * (3 - 2 * share);
}

static int move_window(struct sc_worker *worker, struct sc_warp *warp, struct sc_carving *shown,
                       struct sc_shot *shot, const struct sc_problem *problem, int64_t now)
{
    *shown = glided(shot, now) < 1 ? sc_blend_carvings(&shot->from, &shot->goal, glided(shot, now))
                                   : shot->goal;
    for (; now >= shot->knot_time + BETWEEN_KNOTS; shot->knot_time += BETWEEN_KNOTS) {
        int path[SC_MAX_KNOTS] = {shot->knots[3]};
        float cost;
        int status = shot->key_count && shown->span < 1
                         ? plan_path(worker, path, &cost, shot, problem, &shot->goal)
                         : SC_OK;
        if (status)
            return status;
        memmove(shot->knots, shot->knots + 1, 3 * sizeof *shot->knots);
        shot->knots[3] = path[0];
    }
    (glided(shot, now) < 1 ? sc_warp_of_glide : sc_warp_of_carving)(warp, shown, problem);
    /* The ends of the path are those of the source, so that it eases into them. */
    int room = problem->source_width * SC_SUBPIXEL - warp->span, firsts[4];
    for (int i = 0; i < 4; i++)
        firsts[i] = sc_clamp(
            (shot->origin + shot->knots[i] * pixels_per_position(problem)) * SC_SUBPIXEL, 0, room);
    warp->first = sc_clamp(
        (int)sc_path_at(firsts, (double)(now - shot->knot_time) / (int)BETWEEN_KNOTS), 0, room);
    shown->first = (float)warp->first / SC_SUBPIXEL / (float)problem->source_width;
    return SC_OK;
}

/* ---- Seams ---- */

/* Seams keep clear of wherever subjects go in the next glide and a half. */
static void merge_frames(struct sc_cost_map *map, struct sc_problem *problem,
                         const struct sc_analysis **frames, const struct sc_lookahead *ahead)
{
    problem->frames = frames;
    problem->count = 0;
    for (int i = 0;
         i < ahead->count &&
         (!problem->count || ahead->frames[i]->time - ahead->frames[0]->time < 3 * GLIDE / 2);
         i++) {
        if (!is_key(ahead->frames[i]) && !ahead->frames[i]->has_regions)
            continue;
        frames[problem->count++] = ahead->frames[i];
        /* The first is searched. */
        if (ahead->frames[i]->miniature && !frames[0]->miniature) {
            frames[problem->count - 1] = frames[0];
            frames[0] = ahead->frames[i];
        }
    }
    if (!problem->count)
        frames[problem->count++] = ahead->frames[0];
    sc_make_cost_map(map, problem);
}

static float mean_shift(const struct sc_landing *before, const struct sc_landing *after)
{
    float sum = 0;
    for (int y = 0; y < SC_BINS; y++)
        for (int x = 0; x < SC_BINS; x++)
            sum += fabsf(after->edges[y][x] - before->edges[y][x]);
    return sum / (SC_BINS * SC_BINS);
}

static int review_seams(struct sc_worker *worker, struct sc_shot *shot, struct sc_problem problem,
                        const struct sc_lookahead *ahead, struct sc_framing *framing, bool at_once)
{
    const struct sc_analysis *frames[SC_MAX_FRAMES_AHEAD];
    struct sc_seam_layout *held = &shot->seams, *fresh = &framing->seams;
    merge_frames(&framing->map, &problem, frames, ahead);
    problem.held = held->span && !shot->is_fresh ? held->sets : NULL;
    int status = sc_find_needed_seams(worker, fresh, &problem, &framing->map);
    if (status || at_once || !held->span) {
        *held = *fresh;
        shot->glide_start = ahead->frames[0]->time - GLIDE;
        return status;
    }
    if (!fresh->span)
        return SC_OK;
    struct sc_landing *before = &framing->landings[problem.axis], *after = &framing->trial;
    sc_land_seams(before, held, &problem);
    sc_land_seams(after, fresh, &problem);
    float fresh_cost =
        sc_price_of(&framing->map, after).subject +
        SHIFT_COST * (shot->is_camera_fixed ? FIXED_INERTIA : 1) * mean_shift(before, after);
    if (is_clearly_cheaper(shot, fresh_cost, sc_price_of(&framing->map, before).subject)) {
        held->sets[1] = held->sets[0];
        held->sets[0] = fresh->sets[0];
        shot->glide_start = ahead->frames[0]->time;
    }
    return SC_OK;
}

/* A region that moves must not meet the seams that are held, whatever it costs to change them. */
static bool is_in_the_way(const struct sc_seam_layout *seams, struct sc_problem problem,
                          const struct sc_lookahead *ahead, struct sc_cost_map *map)
{
    if (!ahead->frames[0]->has_regions || !seams->span || seams->is_smooth)
        return false;
    problem.frames = ahead->frames;
    problem.count = 1;
    sc_make_cost_map(map, &problem);
    return sc_seams_cross_protected(&seams->sets[0], map) ||
           (seams->blend < 1 && sc_seams_cross_protected(&seams->sets[1], map));
}

/* ---- Frame by frame ---- */

static int review(struct sc_worker *worker, struct sc_shot *shot, const struct sc_problem *problem,
                  const struct sc_lookahead *ahead, struct sc_framing *framing)
{
    int64_t now = ahead->frames[0]->time;
    bool is_due = now >= shot->review_due && glided(shot, now) == 1;
    if (!shot->key_count || !(is_due || shot->is_fresh))
        return SC_OK;
    /* Near its end, too little of a shot is left to tell, or to glide in. */
    if (!shot->is_fresh && ahead->is_whole && ahead->frames[ahead->count - 1]->time - now < GLIDE)
        return SC_OK;
    if (shot->is_fresh) {
        shot->knot_time = now;
        shot->glide_start = now - GLIDE;
    }
    shot->is_camera_fixed = is_camera_fixed(ahead);

    /* A warp of the whole picture is not worth moving a fixed background for. */
    bool was_final = shot->is_final && !shot->is_fresh;
    shot->is_final = shot->is_camera_fixed && problem->candidates == SC_CANDIDATE_WARP;
    shot->review_due = now + BETWEEN_REVIEWS;
    if (was_final && shot->is_final)
        return SC_OK;
    bool needs_seams = sc_needs_seams(worker->context);
    int status =
        shot->is_fresh || !needs_seams ? review_carving(worker, shot, problem, now) : SC_OK;
    if (!status && needs_seams)
        status = review_seams(worker, shot, *problem, ahead, framing, shot->is_fresh);
    shot->is_fresh = false;
    return status;
}

int sc_follow_shot(struct sc_worker *worker, struct sc_layout *layout, struct sc_shot *shot,
                   struct sc_problem problem, const struct sc_lookahead *ahead,
                   struct sc_framing *framing)
{
    const struct sc_analysis *frame = ahead->frames[0];
    unsigned candidates = problem.candidates;
    float length = length_of(&problem);
    /* Until there is something to see, a shot keeps the plan of the one before. */
    if (!shot->has_plan) {
        shot->goal =
            sc_even_carving(candidates & SC_CANDIDATE_CROP ? sc_minf(length, 1) : 1, length);
        shot->origin = sc_max(problem.source_width - problem.carved, 0) / 4 * 2;
        shot->glide_start = -GLIDE;
        shot->has_plan = true;
    }
    if (frame->change.is_cut)
        begin_shot(shot, ahead);
    problem.captions = shot->captions;
    shot->is_whole = ahead->is_whole;
    shot->is_live = worker->context->frames_ahead == 1;
    add_keys(shot, problem, ahead, &framing->map);
    int status = review(worker, shot, &problem, ahead, framing);
    shot->seams.blend = glided(shot, frame->time);
    if (!status && is_in_the_way(&shot->seams, problem, ahead, &framing->map)) {
        status = review_seams(worker, shot, problem, ahead, framing, true);
        shot->seams.blend = 1;
    }
    struct sc_warp *warp = &layout->warps[problem.axis];
    struct sc_carving shown = shot->goal;
    if (status)
        return status;
    if (sc_needs_seams(worker->context))
        sc_warp_of_carving(warp, &shown, &problem);
    else if ((status = move_window(worker, warp, &shown, shot, &problem, frame->time)))
        return status;

    struct sc_landing *landing = &framing->landings[problem.axis];
    shot->verdict.method =
        warp->span == problem.carved * SC_SUBPIXEL ? SC_METHOD_CROP : SC_METHOD_WARP;
    shot->verdict.window = (float)warp->span / SC_SUBPIXEL / (float)problem.source_width;
    if (shot->seams.span) {
        layout->seams[problem.axis] = shot->seams;
        shot->verdict.method = candidates & SC_CANDIDATE_SEAMS ? SC_METHOD_SEAMS : SC_METHOD_WARP;
        sc_land_seams(landing, &shot->seams, &problem);
    } else {
        sc_land_carving(landing, &shown, length);
    }
    if (is_key(frame)) {
        problem.frames = &frame;
        problem.count = 1;
        sc_make_cost_map(&framing->map, &problem);
        struct sc_price price = sc_price_of(&framing->map, landing);
        shot->verdict.severed = price.severed;
        shot->verdict.distortion = price.distortion;
    }
    return SC_OK;
}
