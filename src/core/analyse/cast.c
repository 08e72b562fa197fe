#include "core/analyse/cast.h"

#include <math.h>

#define MOST_OF_A_KIND (SC_MAX_ACTORS / (SC_OBJECT_MOVER + 1))
/* An actor that is missed for up to this many surveys may have moved; later it must be in place. */
#define LONGEST_MISS 4
/* A share of the frame: smaller objects may move as far as one of this length. */
#define LEAST_LENGTH 0.035f
/* The most that a face's length may be multiplied by from one sighting to the next. */
#define FASTEST_GROWTH 2.2f
#define FACE_IN_BODY 0.6f /* the share of a face that its body's box holds at least */

/* How far an object may be from where it was last seen, in its own lengths. */
static const struct {
    float still, moving;
} reaches[] = {[SC_OBJECT_SUBJECT] = {0.3f, 0.7f},
               [SC_OBJECT_FACE] = {0.8f, 1.8f},
               [SC_OBJECT_PERSON] = {0.4f, 0.9f},
               [SC_OBJECT_TEXT] = {0.45f, 0.45f},
               [SC_OBJECT_MOVER] = {1.5f, 2.5f}};

/* From 0 for an object that is surely this actor, to 1 for one that cannot be. */
static float mismatch(const struct sc_actor *actor, const struct sc_found *object, int survey)
{
    const struct sc_area was = actor->at[actor->last], is = sc_area_of(object->edges);
    const int missed = survey - actor->last - 1;
    float distance = 0, growth = 1;
    for (int axis = 0; axis < 2; axis++) {
        const float longer = sc_maxf(sc_maxf(sc_extent(was, axis), sc_extent(is, axis)), 1e-3f);
        distance = sc_maxf(distance, fabsf(sc_middle(was, axis) - sc_middle(is, axis)) /
                                         sc_maxf(longer, LEAST_LENGTH));
        growth = sc_maxf(
            growth, longer / sc_maxf(sc_minf(sc_extent(was, axis), sc_extent(is, axis)), 1e-3f));
    }
    if (actor->kind == SC_OBJECT_FACE && growth > FASTEST_GROWTH)
        return 1;
    const float steps = actor->kind == SC_OBJECT_MOVER ? (float)(missed + 1) : 1;
    const float reach =
        missed > LONGEST_MISS ? reaches[actor->kind].still : reaches[actor->kind].moving * steps;
    /* Of two that are about as near, the one that has been seen more often is preferred. */
    return distance < reach ? (distance / reach + 1 / (float)actor->sightings) / 2 : 1;
}

/* Records a sighting, and interpolates the actor's box over the surveys that missed it. */
static void add_sighting(struct sc_actor *actor, const struct sc_found *object, int survey)
{
    const struct sc_area area = sc_area_of(object->edges);
    for (int i = actor->last + 1; i < survey; i++)
        actor->at[i] = sc_blend_areas(actor->at[actor->last], area,
                                      (float)(i - actor->last) / (float)(survey - actor->last));
    actor->at[actor->last = survey] = area;
    actor->sightings++;
    actor->votes += object->is_main != 0;
    actor->confidence += object->confidence;
    actor->is_exact |= object->is_exact && object->is_main;
}

/* Pairs one survey's objects of a kind with the actors from `first` on, the best match first. */
static void link_survey(struct sc_cast *cast, int first, int kind, int survey)
{
    const struct sc_objects *objects = &cast->surveys[survey].scene.objects;
    bool is_taken[SC_MAX_OBJECTS] = {0};
    for (;;) {
        struct sc_actor *best = NULL;
        int match = 0;
        float least = 1;
        for (int i = 0; i < objects->count; i++)
            for (struct sc_actor *actor = cast->actors + first;
                 actor < cast->actors + cast->count && !is_taken[i] && objects->at[i].kind == kind;
                 actor++) {
                const float own =
                    actor->last < survey ? mismatch(actor, &objects->at[i], survey) : 1;
                if (own < least) {
                    least = own;
                    best = actor;
                    match = i;
                }
            }
        if (!best)
            break;
        add_sighting(best, &objects->at[match], survey);
        is_taken[match] = true;
    }
    for (int i = 0; i < objects->count && cast->count < first + MOST_OF_A_KIND; i++)
        if (!is_taken[i] && objects->at[i].kind == kind) {
            struct sc_actor *actor = &cast->actors[cast->count++];
            *actor = (struct sc_actor){kind, .first = survey, .last = survey};
            add_sighting(actor, &objects->at[i], survey);
        }
}

/* Whether a body stands in a survey where a face was, with no face of its own. */
static bool has_turned_head(const struct sc_survey *survey, struct sc_area face)
{
    bool has_body = false;
    SC_FOR_EACH_OBJECT (own, &survey->scene.objects) {
        const struct sc_area area = sc_area_of(own->edges);
        if (own->kind == SC_OBJECT_FACE && sc_size_of(sc_overlap(face, area)) > 0)
            return false;
        has_body |= own->kind < SC_OBJECT_TEXT && sc_extent(area, 1) > sc_extent(face, 1) &&
                    sc_share_in(face, area) > FACE_IN_BODY;
    }
    return has_body;
}

/* The detector loses a face that turns away, so it is kept for as long as its body stays. */
static void extend_over_turned_head(struct sc_actor *face, const struct sc_cast *cast)
{
    for (; face->first && has_turned_head(&cast->surveys[face->first - 1], face->at[face->first]);
         face->first--)
        face->at[face->first - 1] = face->at[face->first];
    for (; face->last + 1 < cast->survey_count &&
           has_turned_head(&cast->surveys[face->last + 1], face->at[face->last]);
         face->last++)
        face->at[face->last + 1] = face->at[face->last];
}

/* For one survey a box may take in its neighbour, so each edge becomes the median of three. */
static void drop_spikes(struct sc_actor *actor)
{
    const struct sc_actor found = *actor;
    for (int i = actor->first; i <= actor->last && actor->last - actor->first >= 2; i++) {
        const struct sc_area *three = &found.at[sc_clamp(i, actor->first + 1, actor->last - 1) - 1];
        for (int edge = 0; edge < 4; edge++) {
            const float a = three[0].at[edge / 2][edge % 2], b = three[1].at[edge / 2][edge % 2];
            actor->at[i].at[edge / 2][edge % 2] =
                sc_clampf(three[2].at[edge / 2][edge % 2], sc_minf(a, b), sc_maxf(a, b));
        }
    }
}

void sc_link_actors(struct sc_cast *cast)
{
    cast->count = 0;
    for (int kind = SC_OBJECT_SUBJECT; kind <= SC_OBJECT_MOVER; kind++)
        for (int survey = 0, first = cast->count; survey < cast->survey_count; survey++)
            link_survey(cast, first, kind, survey);
    SC_FOR_EACH_ACTOR (actor, cast) {
        actor->confidence /= actor->sightings;
        if (actor->kind == SC_OBJECT_FACE && actor->sightings > 1 && !actor->is_exact)
            extend_over_turned_head(actor, cast);
        else if (actor->kind == SC_OBJECT_TEXT)
            drop_spikes(actor);
        for (int i = actor->first; i <= actor->last; i++) {
            actor->mean =
                sc_blend_areas(actor->mean, actor->at[i], 1 / (float)(i - actor->first + 1));
            actor->hull = sc_hull(actor->hull, actor->at[i]);
        }
    }
}

int sc_nearest_survey(const struct sc_cast *cast, int64_t time)
{
    int i = 0;
    while (i + 1 < cast->survey_count &&
           cast->surveys[i + 1].time - time < time - cast->surveys[i].time)
        i++;
    return i;
}

/* Lists each actor at its entry in `areas`, unless that has no size or the actor is a fleeting
 * extra. Main objects come first, in case there are too many. */
static void list_objects(struct sc_objects *objects, const struct sc_cast *cast,
                         const struct sc_area *areas)
{
    objects->count = 0;
    for (int wants_main = 1; wants_main >= 0; wants_main--)
        for (int i = 0; i < cast->count && objects->count < SC_MAX_OBJECTS; i++) {
            const struct sc_actor *actor = &cast->actors[i];
            const bool is_main = sc_is_main_actor(actor);
            if (is_main == wants_main && sc_size_of(areas[i]) > 0 &&
                (is_main || (actor->sightings > 2 && actor->kind != SC_OBJECT_MOVER)))
                objects->at[objects->count++] = (struct sc_found){
                    sc_edges_of(areas[i]),
                    (uint8_t)(actor->kind == SC_OBJECT_MOVER ? SC_OBJECT_PERSON : actor->kind),
                    (uint8_t)actor->confidence, is_main, actor->is_exact && is_main};
        }
}

/* After its last sighting an actor keeps its horizontal speed for one more survey interval. */
static struct sc_area area_at(const struct sc_actor *actor, const struct sc_cast *cast, int near,
                              int64_t time)
{
    const int64_t after = time - cast->surveys[near].time;
    const bool goes_on = after > 0 && near == actor->last && actor->kind != SC_OBJECT_TEXT;
    const int far = sc_clamp(near + (after > 0 && !goes_on ? 1 : -1), actor->first, actor->last);
    struct sc_area area = actor->at[near];
    if (far == near)
        return area;
    const float share = (float)after / (float)(cast->surveys[far].time - cast->surveys[near].time);
    const float across = sc_maxf(share, -1) * (sc_middle(actor->at[far], 0) - sc_middle(area, 0));
    for (int end = 0; end < 2 && goes_on; end++)
        area.at[end][0] += across;
    return sc_overlap(goes_on ? area : sc_blend_areas(area, actor->at[far], share), SC_WHOLE_AREA);
}

void sc_scene_at(struct sc_scene *scene, const struct sc_cast *cast, int64_t time)
{
    *scene = (struct sc_scene){.borders = cast->borders};
    if (!cast->survey_count)
        return;
    const int near = sc_nearest_survey(cast, time);
    const int far =
        sc_clamp(near + (time > cast->surveys[near].time ? 1 : -1), 0, cast->survey_count - 1);
    scene->protected_area =
        sc_hull(cast->surveys[near].scene.protected_area, cast->surveys[far].scene.protected_area);
    struct sc_area areas[SC_MAX_ACTORS];
    for (int i = 0; i < cast->count; i++) {
        const struct sc_actor *actor = &cast->actors[i];
        areas[i] = near >= actor->first && near <= actor->last ? area_at(actor, cast, near, time)
                                                               : (struct sc_area){0};
    }
    list_objects(&scene->objects, cast, areas);
}

void sc_sweep_objects(struct sc_objects *objects, const struct sc_cast *cast, int64_t time)
{
    struct sc_area areas[SC_MAX_ACTORS] = {0};
    const int first = sc_nearest_survey(cast, time);
    for (int i = 0; i < cast->count; i++)
        for (int j = sc_max(first, cast->actors[i].first); j <= cast->actors[i].last; j++)
            areas[i] = sc_hull(areas[i], cast->actors[i].at[j]);
    list_objects(objects, cast, areas);
}
