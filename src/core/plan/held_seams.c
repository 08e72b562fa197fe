/* Chooses a shot's seams, and decides when to change or drop them. Seams belong to the source, so
 * they stand still in a fixed background. */
#include "core/plan/shot.h"

/* Studies the look-ahead as one picture, so that seams keep clear of wherever subjects will go. */
static struct sc_problem study_ahead(const struct sc_shot *shot, const struct sc_analysis **frames)
{
    const struct sc_lookahead *ahead = shot->ahead;
    struct sc_problem problem = shot->problem;
    const int64_t horizon = shot->is_carried        ? 2 * SC_VIDEO.carry.glide
                            : shot->is_camera_fixed ? INT64_MAX
                                                    : 3 * SC_VIDEO.glide / 2;
    problem.frames = frames;
    problem.count = 0;
    for (int i = 0; i < ahead->count; i++) {
        const struct sc_analysis *frame = ahead->frames[i];
        if (problem.count && frame->time - shot->now >= horizon)
            break;
        if (!sc_is_key_frame(frame) && !frame->has_regions)
            continue;
        frames[problem.count++] = frame;
        /* The first frame is the one that is searched, so it must have a miniature if any has. */
        if (frame->miniature && !frames[0]->miniature) {
            frames[problem.count - 1] = frames[0];
            frames[0] = frame;
        }
    }
    if (!problem.count)
        frames[problem.count++] = ahead->frames[0];
    sc_study_problem(shot->space, &problem);
    return problem;
}

/* Prices the seams alone on the studied frames, and leaves their landing in the workspace. */
static float seam_harm_of(const struct sc_shot *shot, const struct sc_problem *run,
                          const struct sc_seam_set *seams)
{
    struct sc_workspace *space = shot->space;
    sc_land_seams(&space->landing, seams, run);
    const float harm = sc_price_of(&space->map, &space->landing).subject;
    if (run->goal.seams != SC_CHEAP_SEAMS)
        return harm;
    sc_lay_seam_ground(&space->ground, &space->bins, run);
    return harm + sc_seam_damage(seams, &space->ground);
}

static float mean_shift(const struct sc_landing *before, const struct sc_landing *after)
{
    float sum = 0;
    for (int y = 0; y < SC_BINS; y++)
        for (int x = 0; x < SC_BINS; x++)
            sum += fabsf(after->edges[y][x] - before->edges[y][x]);
    return sum / (SC_BINS * SC_BINS);
}

/* Whether any subject moves. If none does, as in an empty room, the real one may come later. */
static bool has_moving_subject(const struct sc_lookahead *ahead)
{
    const struct sc_analysis *first = ahead->frames[0];
    for (int frame = 1; frame < ahead->count; frame++) {
        const struct sc_analysis *own = ahead->frames[frame];
        for (int i = 0; i < sc_cell_count(own->grid) && sc_is_key_frame(own); i++)
            if (own->importance[i] >= SC_SUBJECT_IMPORTANCE &&
                abs(own->luma[i] - first->luma[i]) > SC_VIDEO.stir)
                return true;
    }
    return false;
}

/* `auto` takes seams only at the start of a shot, and only if neither the scene nor a wide caption
 * will slide through them. It drops them when that begins, or when a subject comes near. */
int sc_review_seams(struct sc_shot *shot, bool at_once)
{
    struct sc_seam_set *held = &shot->seams.set, *fresh = &shot->space->choice.seams;
    const enum sc_seam_use use = shot->problem.goal.seams;
    const bool has_captions =
        shot->problem.axis == SC_AXIS_WIDTH &&
        sc_extent(shot->ahead->cast->captions, 0) > sc_problem_length(&shot->problem);
    const bool may_have =
        use != SC_NO_SEAMS &&
        (use != SC_CHEAP_SEAMS || (shot->is_camera_fixed && !shot->is_live && !has_captions));
    const bool searches =
        may_have &&
        (use != SC_CHEAP_SEAMS ||
         (shot->is_fresh && (shot->ahead->is_whole || has_moving_subject(shot->ahead))));
    const struct sc_analysis *frames[SC_MAX_FRAMES_AHEAD];
    if (!searches && !held->count)
        return false;
    const struct sc_problem run = study_ahead(shot, frames);
    struct sc_problem cautious = run;
    const bool may_stray = use == SC_CHEAP_SEAMS || (shot->is_carried && shot->is_live);
    cautious.clearance = may_stray && !shot->ahead->is_whole ? SC_VIDEO.clearance : 0;
    fresh->count = fresh->taken = 0;
    /* A subject that crosses must get past the seams, so new ones neither keep to the old nor pay
     * for shifting the picture. */
    const bool is_free = shot->is_fresh || shot->now < shot->crossed_until;
    int status =
        searches ? sc_choose_carving(shot->worker, shot->space, &cautious, is_free ? NULL : held)
                 : SC_OK;
    if (status)
        return status;
    if (!at_once && !searches && may_have &&
        seam_harm_of(shot, &run, held) <= shot->seams_harm + SC_VIDEO.seam_harm)
        return false;
    if (!at_once && searches && held->count) {
        const float held_harm = seam_harm_of(shot, &run, held);
        shot->space->seams_landing = shot->space->landing;
        const float fresh_harm = fresh->count ? seam_harm_of(shot, &run, fresh) : held_harm;
        const float shift =
            is_free ? 0 : mean_shift(&shot->space->seams_landing, &shot->space->landing);
        if (!sc_is_clearly_cheaper(
                shot, fresh_harm + SC_VIDEO.seam_shift * sc_shot_inertia(shot) * shift, held_harm))
            return false;
    }
    if (!held->count && !fresh->count)
        return false;
    shot->seams_harm = fresh->count ? seam_harm_of(shot, &run, fresh) : 0;
    shot->seams.old = *held;
    *held = *fresh;
    return true;
}

/* A region that moves must not meet the seams that are held, whatever it costs to change them. */
bool sc_is_region_in_the_way(const struct sc_shot *shot)
{
    const struct sc_seams *seams = &shot->seams;
    const bool is_gliding = sc_glide_progress(shot) < 1;
    if (!shot->ahead->frames[0]->has_regions ||
        !(seams->set.taken || (is_gliding && seams->old.taken)))
        return false;
    sc_gather_bins(&shot->space->bins, &shot->problem);
    return sc_seams_cross_walls(&seams->set, &shot->space->bins) ||
           (is_gliding && sc_seams_cross_walls(&seams->old, &shot->space->bins));
}
