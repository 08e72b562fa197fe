/* The pictures that explain a result. */
#ifndef SC_CORE_RENDER_VIEWS_H
#define SC_CORE_RENDER_VIEWS_H

#include "core/frame.h"

/* Adds the views that the parameters ask for to `work`. `analysis` is what the chain's steps were
 * planned from, or NULL. */
int sc_draw_views(const struct sc_chain *chain, struct sc_frame_state *state,
                  const struct sc_analysis *analysis);

#endif
