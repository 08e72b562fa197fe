/* A planner's result: the part of the source that is shown, and what is done to it. */
#ifndef SC_CORE_RENDER_GEOMETRY_H
#define SC_CORE_RENDER_GEOMETRY_H

#include "core/backend/worker.h"

enum sc_step_kind {
    SC_STEP_TRIM, /* to a window on the picture, which costs no copy */
    SC_STEP_SELECT,
    SC_STEP_RESAMPLE,
    /* Whole seams that the backend both finds and removes, so that on a device only the result
       comes back. */
    SC_STEP_CARVE,
};

/* In pixels of one axis. `first` is a multiple of the subsampling. */
struct sc_window {
    int source_width, height, first, width;
};

/* A change of one axis. What it points to is borrowed. */
struct sc_step {
    enum sc_step_kind kind;
    enum sc_axis axis;
    struct sc_window window;
    struct sc_selection selection;
    struct sc_mesh mesh;
    int carved; /* a mesh's length before its even scale; 0 if it only scales */
    struct sc_pass carve;
};

struct sc_geometry {
    struct sc_step steps[SC_MAX_STEPS];
    int step_count;
    sc_picture shape; /* of the result so far, without planes */
};

static inline struct sc_geometry sc_geometry_of(const sc_picture *source)
{
    return (struct sc_geometry){.shape = *source};
}

static inline void sc_resize_shape(sc_picture *shape, const struct sc_step *step)
{
    int *length = step->axis == SC_AXIS_WIDTH ? &shape->width : &shape->height;
    *length = step->kind == SC_STEP_CARVE    ? *length - step->carve.seams
              : step->kind == SC_STEP_TRIM   ? step->window.width
              : step->kind == SC_STEP_SELECT ? step->selection.width
                                             : step->mesh.width;
}

static inline void sc_add_step(struct sc_geometry *geometry, struct sc_step step)
{
    sc_resize_shape(&geometry->shape, &step);
    geometry->steps[geometry->step_count++] = step;
}

#endif
