/* Settles what a stream makes of each frame: what it removes, the sizes of its results, and which
 * planner gets it there. */
#ifndef SC_CORE_SIZES_H
#define SC_CORE_SIZES_H

#include "core/context.h"

/* Follows sc_context_init(). With a saved map, the look is taken from that. */
int sc_settle_sizes(struct sc_context *context);

#endif
