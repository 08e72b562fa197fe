/* Checks the caller's parameters, and turns them into a stream's settings. The three steps are
 * taken in this order. */
#ifndef SC_CORE_SETTINGS_H
#define SC_CORE_SETTINGS_H

#include "core/context.h"

/* Copies and checks the parameters and the frames' shape. sc_context_destroy() is due whatever this
 * returns. */
int sc_context_init(struct sc_context *context, const sc_picture *shape, const sc_params *params);

/* Decides the sizes of the results, and what is removed. A saved map overrides the look. */
int sc_settle_sizes(struct sc_context *context);

/* Decides whether each size may use seams, a squeeze or a trim. It waits for the first frame, since
 * a ramp changes the default. */
void sc_settle_method(struct sc_context *context, bool is_ramped);

/* Copies a struct that the caller may know in an older or a newer form. Returns false if it uses
 * fields that this release lacks. */
bool sc_adopt_struct(void *own, size_t own_size, const void *given, size_t given_size);

#endif
