/* What a picture shows, as boxes. Map files store sc_found and sc_borders as they are. */
#ifndef SC_CORE_ANALYSE_OBJECTS_H
#define SC_CORE_ANALYSE_OBJECTS_H

#include "core/analyse/lines.h"

#define SC_MAX_OBJECTS 64

/* The first and the last edge, by axis, with SC_LINE_UNIT to each side of the picture. */
struct sc_edges {
    uint16_t at[2][2];
};

struct sc_found {
    struct sc_edges edges;
    uint8_t kind;       /* enum sc_object_kind */
    uint8_t confidence; /* of 255 */
    uint8_t is_main;
    uint8_t is_exact; /* the box is not a guess: it was given, or stands out on a plain ground */
};

/* Whether it is only a bright part of the subject map. */
static inline bool sc_is_guess(const struct sc_found *object)
{
    return object->kind == SC_OBJECT_SUBJECT && !object->is_exact;
}

static inline bool sc_is_someone(int kind)
{
    return kind == SC_OBJECT_FACE || kind == SC_OBJECT_PERSON;
}

/* A kind of object that only a video's surveys have. To the caller it is a person. */
#define SC_OBJECT_MOVER (SC_OBJECT_TEXT + 1)

struct sc_borders {
    struct sc_edges picture; /* what lies inside any black bars */
    uint8_t is_plain[2][2];  /* like the edges: the border there could be continued unseen */
};

/* Whether three or more sides are plain, as in a studio shot or a slide. */
static inline bool sc_is_on_plain_ground(const struct sc_borders *borders)
{
    const uint8_t(*plain)[2] = borders->is_plain;
    return plain[0][0] + plain[0][1] + plain[1][0] + plain[1][1] >= 3;
}

/* The same edges as shares, for arithmetic. */
struct sc_area {
    float at[2][2];
};

#define SC_WHOLE_AREA ((struct sc_area){{{0, 0}, {1, 1}}})

static inline struct sc_area sc_cell_area(int x, int y, float width, float height)
{
    return (struct sc_area){
        {{(float)x * width, (float)y * height}, {(float)(x + 1) * width, (float)(y + 1) * height}}};
}

static inline struct sc_area sc_area_of(struct sc_edges edges)
{
    struct sc_area area;
    for (int end = 0; end < 2; end++)
        for (int axis = 0; axis < 2; axis++)
            area.at[end][axis] = (float)edges.at[end][axis] / SC_LINE_UNIT;
    return area;
}

static inline struct sc_edges sc_edges_of(struct sc_area area)
{
    struct sc_edges edges;
    for (int end = 0; end < 2; end++)
        for (int axis = 0; axis < 2; axis++)
            edges.at[end][axis] =
                (uint16_t)(sc_clampf(area.at[end][axis], 0, 1) * SC_LINE_UNIT + 0.5f);
    return edges;
}

static inline float sc_extent(struct sc_area area, int axis)
{
    return sc_maxf(area.at[1][axis] - area.at[0][axis], 0);
}

static inline float sc_middle(struct sc_area area, int axis)
{
    return (area.at[0][axis] + area.at[1][axis]) / 2;
}

static inline float sc_size_of(struct sc_area area)
{
    return sc_extent(area, 0) * sc_extent(area, 1);
}

static inline struct sc_area sc_overlap(struct sc_area a, struct sc_area b)
{
    for (int axis = 0; axis < 2; axis++) {
        a.at[0][axis] = sc_maxf(a.at[0][axis], b.at[0][axis]);
        a.at[1][axis] = sc_minf(a.at[1][axis], b.at[1][axis]);
    }
    return a;
}

/* The least area that holds both. One with no size counts for nothing. */
static inline struct sc_area sc_hull(struct sc_area a, struct sc_area b)
{
    if (sc_size_of(a) == 0 || sc_size_of(b) == 0)
        return sc_size_of(a) == 0 ? b : a;
    for (int axis = 0; axis < 2; axis++) {
        a.at[0][axis] = sc_minf(a.at[0][axis], b.at[0][axis]);
        a.at[1][axis] = sc_maxf(a.at[1][axis], b.at[1][axis]);
    }
    return a;
}

static inline struct sc_area sc_grown(struct sc_area area, float across, float down)
{
    return (struct sc_area){{{area.at[0][0] - across, area.at[0][1] - down},
                             {area.at[1][0] + across, area.at[1][1] + down}}};
}

/* Interpolates from `from` at share 0 to `to` at 1. */
static inline struct sc_area sc_blend_areas(struct sc_area from, struct sc_area to, float share)
{
    for (int end = 0; end < 2; end++)
        for (int axis = 0; axis < 2; axis++)
            from.at[end][axis] += (to.at[end][axis] - from.at[end][axis]) * share;
    return from;
}

static inline float sc_share_in(struct sc_area part, struct sc_area whole)
{
    return sc_size_of(sc_overlap(part, whole)) / sc_maxf(sc_size_of(part), 1e-9f);
}

struct sc_objects {
    int count;
    struct sc_found at[SC_MAX_OBJECTS];
};

#define SC_FOR_EACH_OBJECT(object, objects)                                                        \
    for (const struct sc_found *(object) = (objects)->at;                                          \
         (object) < (objects)->at + (objects)->count; (object)++)

/* A scene holds all that is needed to choose an undistorted window. */
struct sc_scene {
    struct sc_objects objects;
    struct sc_borders borders;
    struct sc_area protected_area;
};

/* Beyond SC_MAX_OBJECTS, the last one grows to hold another of its kind, and others are dropped. */
static inline void sc_add_object(struct sc_objects *objects, int kind, struct sc_area area,
                                 int confidence)
{
    struct sc_found *last = &objects->at[SC_MAX_OBJECTS - 1];
    if (objects->count < SC_MAX_OBJECTS)
        objects->at[objects->count++] = (struct sc_found){
            .edges = sc_edges_of(area), .kind = (uint8_t)kind, .confidence = (uint8_t)confidence};
    else if (last->kind == kind)
        last->edges = sc_edges_of(sc_hull(sc_area_of(last->edges), area));
}

#endif
