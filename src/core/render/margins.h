/* Paints what no layer covers. It runs on the CPU, in integers, whatever the backend. */
#ifndef SC_CORE_RENDER_MARGINS_H
#define SC_CORE_RENDER_MARGINS_H

#include "core/backend/worker.h"

/* Copies `layer` into `result`, which has its format, with its top left corner at `left`, `top`,
 * and paints the rest as the stream's sc_params.fill says; SC_FILL_NONE counts as SC_FILL_AUTO.
 * `left` and `top` are even. `is_plain` says that the layer's border is plain, or transparent, on
 * every side that has a margin. `result` may be a caller's, with no padding or alignment. Returns
 * SC_OK or a failure, which is logged. */
int sc_paint_margins(struct sc_worker *worker, const sc_picture *result, const sc_picture *layer,
                     int left, int top, bool is_plain);

#endif
