/* The pictures that explain a result, at the size of the source. */
#ifndef SC_CORE_VIEWS_H
#define SC_CORE_VIEWS_H

#include "core/analyse/analysis.h"
#include "core/render/geometry.h"

/* `analysis` is that of `source`, or NULL. On success the caller releases *out with
 * sc_picture_free(), as on failure if it is not NULL. */
int sc_draw_energy(struct sc_worker *worker, sc_picture **out, const sc_picture *source,
                   const struct sc_analysis *analysis);
int sc_draw_subject(struct sc_worker *worker, sc_picture **out, const sc_picture *source,
                    const struct sc_analysis *analysis);

/* Likewise. `removal` is what came before the geometry, or NULL. */
int sc_draw_seams(struct sc_worker *worker, sc_picture **out, const sc_picture *source,
                  const struct sc_step *removal, const struct sc_geometry *geometry);

#endif
