/* Makes the results of one frame that has been prepared. */
#ifndef SC_CORE_RENDER_H
#define SC_CORE_RENDER_H

#include "core/work.h"

/* By plans, one for each size, that were made from `sketch` among others; or, if both are NULL,
 * with no regard to other frames. */
int sc_render(struct sc_worker *worker, struct sc_work *work, const struct sc_sketch *sketch,
              const struct sc_plan *plans);

#endif
