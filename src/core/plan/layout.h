/* The layouts of a shot: how many layers it has, what each shows, how closely, and where. */
#ifndef SC_CORE_PLAN_LAYOUT_H
#define SC_CORE_PLAN_LAYOUT_H

#include "core/analyse/cast.h"
#include "core/plan/layer.h"

enum sc_layout_kind {
    SC_TRACKED_CARVING, /* one layer that follows the subject map */
    SC_HELD_CARVING,    /* one layer that stands still */
    SC_PANES,
};

enum sc_pane_use { SC_SHOWS_ALL, SC_SHOWS_PERSON, SC_SHOWS_SCREEN, SC_SHOWS_CAPTIONS };

/* A layer that deforms nothing. Its window has the length of the view's goals. */
struct sc_pane {
    enum sc_pane_use use;
    struct sc_area bounds; /* within which its window moves */
    struct sc_view_goal view;
    float anchor; /* where its person was last, as a share of the source's width */
};

/* Zeroed, it is a tracked carving. */
struct sc_layout_plan {
    enum sc_layout_kind kind;
    float cost;
    bool may_be_carved; /* it has margins, which a carving might avoid */
    int count;
    struct sc_pane panes[SC_MAX_LAYERS]; /* the largest first */
    /* The last pane may be a strip for captions, which outlasts a cut. */
    bool has_strip;
    float caption_top;    /* the highest that captions have reached */
    int64_t caption_time; /* when one was last in view */
    bool is_strip_idle;   /* no caption has come for SC_LAYOUT.between_captions */
};

static inline bool sc_is_main_person(const struct sc_found *object)
{
    return object->is_main && sc_is_someone(object->kind);
}

/* Returns the cheapest layout that shows the main objects from time `from` on. It keeps the caption
 * strip of `held` if it can. */
struct sc_layout_plan sc_choose_layout(const struct sc_context *context, int size_index,
                                       const struct sc_cast *cast, int64_t from,
                                       const struct sc_layout_plan *held);

/* Whether each main object has room in its pane, and each pane has something to show. */
bool sc_layout_holds(const struct sc_layout_plan *layout, const struct sc_context *context,
                     const struct sc_cast *cast, const struct sc_scene *scene);

/* The index of the pane that is to show a main object. */
int sc_pane_of(const struct sc_layout_plan *layout, const struct sc_cast *cast,
               const struct sc_found *object);

/* The area that each pane must show, with that share of the usual room round each object. */
void sc_find_needs(struct sc_area needs[SC_MAX_LAYERS], const struct sc_layout_plan *layout,
                   const struct sc_cast *cast, const struct sc_scene *scene, float room);

/* Notes where each pane's person is now, and whether a strip is still needed. */
void sc_update_layout(struct sc_layout_plan *layout, const struct sc_cast *cast, int64_t now);

/* Called for each frame in order. Moves each pane's window along the path in `knots`, or along a
 * new one if plan->is_new, and makes the panes the plan's layers. */
int sc_pan_panes(struct sc_worker *worker, struct sc_plan *plan, struct sc_knots knots[][2],
                 const struct sc_layout_plan *layout, const struct sc_lookahead *ahead);

#endif
