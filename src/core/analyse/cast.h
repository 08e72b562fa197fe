/* Tracks a shot's objects. A survey is the detections in one of the few frames that the detector
 * sees, an actor is one object followed across surveys, and the cast is all the actors. */
#ifndef SC_CORE_ANALYSE_CAST_H
#define SC_CORE_ANALYSE_CAST_H

#include "core/analyse/objects.h"

/* The limit covers the look-ahead, and about as long before it. */
#define SC_MAX_SURVEYS 20
#define SC_MAX_ACTORS 200

struct sc_survey {
    int64_t time;
    struct sc_scene scene;
    struct sc_area inset; /* a face camera's frame; it has no size if there is none */
};

enum sc_role {
    SC_ROLE_EXTRA,   /* it need not be shown */
    SC_ROLE_LEAD,    /* the shot is about it */
    SC_ROLE_CAPTION, /* subtitles or a headline, low in the frame */
    SC_ROLE_OVERLAY, /* a logo or a scoreboard */
};

struct sc_actor {
    int kind; /* enum sc_object_kind, or SC_OBJECT_MOVER */
    enum sc_role role;
    bool is_exact;
    int first, last;      /* the surveys from and to which it is there, seen or not */
    int sightings, votes; /* how many of them found it, and took it for a main object */
    int confidence;       /* the mean of those sightings' */
    struct sc_area at[SC_MAX_SURVEYS];
    struct sc_area mean, hull; /* of those boxes as they were linked */
};

struct sc_cast {
    int survey_count, count;
    struct sc_survey surveys[SC_MAX_SURVEYS];
    struct sc_actor actors[SC_MAX_ACTORS];
    float aspect; /* the frame's width over its height */
    struct sc_borders borders;
    struct sc_area inset;
    bool has_page;           /* some writing is a lead, as on a slide */
    bool has_people;         /* some person lasts, as a lead or not */
    bool has_players;        /* the leads are small moving figures, as in sport */
    struct sc_area captions; /* the least area that holds every caption */
};

#define SC_FOR_EACH_ACTOR(actor, cast)                                                             \
    for (struct sc_actor * (actor) = (cast)->actors; (actor) < (cast)->actors + (cast)->count;     \
         (actor)++)

static inline bool sc_is_main_actor(const struct sc_actor *actor)
{
    return actor->role == SC_ROLE_LEAD || actor->role == SC_ROLE_CAPTION;
}

/* Makes the actors anew from the surveys, all as extras. */
void sc_link_actors(struct sc_cast *cast);

/* Where an actor is in a survey; or if it is not there, where it comes in or leaves. */
static inline struct sc_area sc_actor_in(const struct sc_actor *actor, int survey)
{
    return actor->at[sc_clamp(survey, actor->first, actor->last)];
}

/* The survey that is nearest in time, or 0 if there are none. */
int sc_nearest_survey(const struct sc_cast *cast, int64_t time);

/* Interpolates the scene at `time` between two surveys. Leads and captions are its main objects. */
void sc_scene_at(struct sc_scene *scene, const struct sc_cast *cast, int64_t time);

/* Lists the objects from `time` on, each with a box that holds every place that it goes to. */
void sc_sweep_objects(struct sc_objects *objects, const struct sc_cast *cast, int64_t time);

static inline bool sc_is_caption(const struct sc_cast *cast, const struct sc_found *object)
{
    return object->kind == SC_OBJECT_TEXT && object->is_main &&
           sc_share_in(sc_area_of(object->edges), cast->captions) > 0.9f;
}

#endif
