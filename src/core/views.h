/* The pictures that explain a result. */
#ifndef SC_CORE_VIEWS_H
#define SC_CORE_VIEWS_H

#include "core/work.h"

/* Adds the views that the parameters ask for to `work`. `sketch` is what the chain's steps were
 * planned from, or NULL. */
int sc_draw_views(const struct sc_chain *chain, struct sc_work *work,
                  const struct sc_sketch *sketch);

#endif
