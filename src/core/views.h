/* Draws the energy, subject and seam views, at the size of the source. */
#ifndef SC_CORE_VIEWS_H
#define SC_CORE_VIEWS_H

#include "core/analyse/analysis.h"
#include "core/render/geometry.h"

/* Sets those of the result's views that the stream asks for, which the caller frees even after a
 * failure. `removal` is the step that came before the geometry. It and `analysis` may be NULL. */
int sc_draw_views(struct sc_worker *worker, sc_result *result, const sc_picture *source,
                  const struct sc_analysis *analysis, const struct sc_step *removal,
                  const struct sc_geometry *geometry);

#endif
