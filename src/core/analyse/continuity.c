#include "core/analyse/continuity.h"

#include <math.h>
#include <string.h>

#include "core/analyse/borders.h"
#include "core/analyse/inset.h"
#include "core/analyse/motion.h"
#include "core/analyse/roles.h"

#define MEMORY (3 * SC_SECOND) /* how long a survey is kept after its time */
#define SURE_FACE 128          /* confidence */
/* Movers are sought against the frames that are this long, and twice as long, before a survey;
 * or at the start of a shot, after it. */
#define MOVING_TIME (SC_SECOND / 10)
#define BRIGHTEST_BAR 20 /* levels */
/* The share of a bar's cells that may be brighter: above or below the picture, and beside it. */
#define LIT_BY_SUBTITLES 0.167f
#define LIT_BY_LOGO 0.03f
#define MOSTLY_PLAIN 0.8f /* the share of the surveys that must find a border plain */
/* Bars that differ by less of the frame than this are the same. */
#define BAR_TOLERANCE 0.012f

static bool is_survey(const struct sc_analysis *frame)
{
    return frame->has_constraints && !frame->change.is_blank;
}

static void drop_oldest_survey(struct sc_cast *cast)
{
    memmove(cast->surveys, cast->surveys + 1, (size_t)--cast->survey_count * sizeof *cast->surveys);
}

static void add_survey(struct sc_continuity *continuity, struct sc_analysis *const *frames,
                       int count, int index)
{
    struct sc_cast *cast = &continuity->cast;
    const struct sc_analysis *frame = frames[index];
    if (cast->survey_count == SC_MAX_SURVEYS)
        drop_oldest_survey(cast);
    struct sc_survey *survey = &cast->surveys[cast->survey_count++];
    *survey = (struct sc_survey){frame->time, .scene = sc_scene_of(frame)};
    struct sc_objects *objects = &survey->scene.objects;
    const struct sc_plane miniature = sc_analysis_luma(frame);
    SC_FOR_EACH_OBJECT (own, objects)
        if (own->kind == SC_OBJECT_FACE && own->confidence >= SURE_FACE && frame->miniature &&
            sc_size_of(survey->inset) == 0)
            survey->inset = sc_find_inset(&miniature, sc_area_of(own->edges));
    const struct sc_analysis *others[2] = {frame, frame};
    const int step = frame->time - frames[0]->time < 2 * MOVING_TIME ? 1 : -1;
    for (int i = index + step; i >= 0 && i < count; i += step)
        for (int j = 0; j < 2; j++)
            if (llabs(frame->time - others[j]->time) < (j + 1) * MOVING_TIME &&
                !frames[i]->change.is_blank)
                others[j] = frames[i];
    if (others[0] != others[1] && !frame->is_given)
        sc_find_movers(objects, frame, others);
    sc_note_overlays(&continuity->overlays, frame);
}

/* Returns whether the surveys have changed. A dissolve is known only once it is over, so a survey
 * that seemed part of the shot may have to go again. */
static bool update_surveys(struct sc_continuity *continuity, struct sc_analysis *const *frames,
                           int count)
{
    struct sc_cast *cast = &continuity->cast;
    const int before = cast->survey_count;
    int last = count - 1;
    while (last && !is_survey(frames[last]))
        last--;
    if (frames[0]->change.is_cut)
        cast->survey_count = 0;
    while (cast->survey_count && cast->surveys[cast->survey_count - 1].time > frames[last]->time)
        cast->survey_count--;
    bool has_changed = cast->survey_count != before;
    for (int i = 0; i <= last; i++)
        if (is_survey(frames[i]) &&
            (!cast->survey_count || frames[i]->time > cast->surveys[cast->survey_count - 1].time)) {
            add_survey(continuity, frames, count, i);
            has_changed = true;
        }
    while (has_changed && cast->survey_count > 1 && cast->surveys->time < frames[0]->time - MEMORY)
        drop_oldest_survey(cast);
    return has_changed;
}

/* Whether all within `depth` of a side is black, but for subtitles or a logo. */
static bool is_dark(const struct sc_analysis *frame, enum sc_axis axis, int end, float depth)
{
    const struct sc_plane luma =
        sc_byte_plane((uint8_t *)frame->luma, frame->grid.columns, frame->grid.rows);
    const int lengths[2] = {luma.width, luma.height}, cells = (int)(depth * (float)lengths[axis]);
    int lit = 0;
    for (int i = 0; i < cells; i++)
        lit += sc_count_lit(&luma, axis, end, i, BRIGHTEST_BAR);
    const float most = axis == SC_AXIS_HEIGHT ? LIT_BY_SUBTITLES : LIT_BY_LOGO;
    return cells && (float)lit <= most * (float)(cells * lengths[!axis]);
}

/* Whether a leading person's centre lies within `depth` of a side. */
static bool hides_someone(struct sc_cast *cast, enum sc_axis axis, int end, float depth)
{
    SC_FOR_EACH_ACTOR (actor, cast)
        if (sc_is_someone(actor->kind) && actor->role == SC_ROLE_LEAD &&
            fabsf((float)end - sc_middle(actor->at[actor->last], axis)) < depth)
            return true;
    return false;
}

/* The median depth that the surveys found for the bar at one side. */
static float surveyed_bar(const struct sc_cast *cast, enum sc_axis axis, int end)
{
    float depths[SC_MAX_SURVEYS], median = 0;
    for (int i = 0; i < cast->survey_count; i++)
        depths[i] =
            fabsf((float)end - sc_area_of(cast->surveys[i].scene.borders.picture).at[end][axis]);
    for (int i = 0; i < cast->survey_count; i++) {
        int count = 0;
        for (int j = 0; j < cast->survey_count; j++)
            count += depths[j] >= depths[i];
        median = 2 * count >= cast->survey_count ? sc_maxf(median, depths[i]) : median;
    }
    return median;
}

/* A dark scene hides the edge of a bar, so one is taken to be where it was, or to mirror its twin,
 * for as long as that place stays black and has no one in it. */
static void settle_borders(struct sc_continuity *continuity, const struct sc_analysis *frame)
{
    struct sc_cast *cast = &continuity->cast;
    struct sc_area picture;
    for (enum sc_axis axis = SC_AXIS_WIDTH; axis <= SC_AXIS_HEIGHT; axis++) {
        const float found[2] = {surveyed_bar(cast, axis, 0), surveyed_bar(cast, axis, 1)};
        for (int end = 0; end < 2; end++) {
            float *bar = &continuity->bars[end][axis];
            if (found[end] > 0)
                *bar = fabsf(found[end] - *bar) < BAR_TOLERANCE ? *bar : found[end];
            else if (!is_dark(frame, axis, end, *bar))
                *bar = is_dark(frame, axis, end, found[!end]) ? found[!end] : 0;
            if (hides_someone(cast, axis, end, *bar))
                *bar = 0;
            picture.at[end][axis] = fabsf((float)end - *bar);
            int plain = 0;
            for (int i = 0; i < cast->survey_count; i++)
                plain += cast->surveys[i].scene.borders.is_plain[end][axis] != 0;
            cast->borders.is_plain[end][axis] =
                *bar == 0 && (float)plain > MOSTLY_PLAIN * (float)cast->survey_count;
        }
    }
    cast->borders.picture = sc_edges_of(picture);
}

void sc_keep_continuity(struct sc_continuity *continuity, struct sc_analysis *const *frames,
                        int count)
{
    struct sc_cast *cast = &continuity->cast;
    const bool is_given = frames[0]->is_given || frames[0]->focus;
    if (update_surveys(continuity, frames, count) || frames[0]->change.is_cut) {
        cast->aspect = (float)frames[0]->grid.columns / (float)frames[0]->grid.rows;
        sc_link_actors(cast);
        sc_cast_overlays(cast, &continuity->overlays, frames[0]->grid);
        sc_cast_roles(cast, is_given);
        settle_borders(continuity, frames[count / 2]);
    }
    for (int i = 0; i < count; i++)
        if (frames[i]->time >= continuity->wiped_time) {
            if (frames[i]->has_subject && !is_given)
                sc_wipe_overlays(frames[i], &continuity->overlays, cast);
            continuity->wiped_time = frames[i]->time + 1;
        }
}
