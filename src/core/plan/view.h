/* Views that deform nothing: a window on the source, scaled evenly, with margins if it must have
 * them. They serve where carving would harm a main object, or a plain border can give way. */
#ifndef SC_CORE_PLAN_VIEW_H
#define SC_CORE_PLAN_VIEW_H

#include "core/analyse/analysis.h"

/* What a layer's carvings are to reach, and where in the result it lies. */
struct sc_view_goal {
    struct sc_goal goals[2];
    int first[2], length[2]; /* by axis, in the result's pixels; `first` is even */
    bool is_plain;           /* the border is plain wherever there is a margin */
};

/* Returns a view that fills the result, with the goals of the stream's method. */
struct sc_view_goal sc_full_view(const struct sc_context *context, int size_index);

/* What must be shown: the main objects, and whatever is protected. With `room` at 1, each has all
 * the room round it that it should; at 0, none. It has no size if there is nothing to save. */
struct sc_area sc_needed_area(const struct sc_scene *scene, float room);

/* The view that suits a scene's main objects at a size, as far as the stream's method allows. */
struct sc_view_goal sc_even_view(const struct sc_context *context, const sc_size *size,
                                 const struct sc_scene *scene);

#endif
