/* The pictures that explain a result. */
#ifndef SC_CORE_VIEWS_H
#define SC_CORE_VIEWS_H

#include "core/sketch.h"

/* What was done to a frame. For each axis there is an order, a mesh or, zeroed, neither. */
struct sc_carving {
    const struct sc_sketch *sketch; /* or NULL */
    struct sc_order orders[2];
    struct sc_mesh meshes[2];
};

/* Adds the views that the parameters ask for to `result`. */
int sc_draw_views(struct sc_worker *worker, sc_result *result, const sc_picture *source,
                  const struct sc_carving *carving);

#endif
