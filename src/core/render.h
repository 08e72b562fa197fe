/* Makes the result of one frame. On failure `result` holds no pictures. */
#ifndef SC_CORE_RENDER_H
#define SC_CORE_RENDER_H

#include "core/sketch.h"
#include "core/warp.h"

/* By warps that were planned from `sketch`, among others. */
int sc_render_planned(struct sc_worker *worker, sc_result *result, const sc_picture *source,
                      const struct sc_sketch *sketch, const struct sc_warp warps[2]);

/* With no regard to other frames. */
int sc_render_alone(struct sc_worker *worker, sc_result *result, const sc_picture *source);

/* Releases the pictures of a result. */
void sc_result_clear(sc_result *result);

#endif
