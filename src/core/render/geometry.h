/* A planner's result: the part of the source that is shown, and what is done to it. */
#ifndef SC_CORE_RENDER_GEOMETRY_H
#define SC_CORE_RENDER_GEOMETRY_H

#include "core/backend/worker.h"

enum sc_step_kind {
    SC_STEP_SELECT,
    SC_STEP_RESAMPLE,
    /* Whole seams that the backend both finds and removes, so that on a device only the result
       comes back. */
    SC_STEP_CARVE,
};

/* A change of one axis. What it points to is borrowed. */
struct sc_step {
    enum sc_step_kind kind;
    enum sc_axis axis;
    struct sc_selection selection;
    struct sc_mesh mesh;
    int carved; /* the length that a mesh would give if it did not also scale; 0 if it only scales
                 */
    struct sc_pass carve;
};

/* In pixels. The corner is a multiple of the subsampling. */
struct sc_window {
    int x, y, width, height;
};

struct sc_geometry {
    struct sc_window window;
    struct sc_step steps[SC_MAX_STEPS]; /* of the window's pixels, in turn */
    int step_count;
    sc_picture shape; /* of the result so far, without planes */
};

/* One that changes nothing. */
static inline struct sc_geometry sc_geometry_of(const sc_picture *source)
{
    return (struct sc_geometry){.window = {0, 0, source->width, source->height}, .shape = *source};
}

static inline int sc_length_after(const struct sc_step *step, int before)
{
    return step->kind == SC_STEP_CARVE    ? before - step->carve.seams
           : step->kind == SC_STEP_SELECT ? step->selection.width
                                          : step->mesh.width;
}

static inline void sc_add_step(struct sc_geometry *geometry, struct sc_step step)
{
    int *length = step.axis == SC_AXIS_WIDTH ? &geometry->shape.width : &geometry->shape.height;
    *length = sc_length_after(&step, *length);
    geometry->steps[geometry->step_count++] = step;
}

#endif
