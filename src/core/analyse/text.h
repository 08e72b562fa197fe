/* Finds lines of writing, which an uneven squeeze makes unreadable. */
#ifndef SC_CORE_ANALYSE_TEXT_H
#define SC_CORE_ANALYSE_TEXT_H

#include "core/analyse/analysis.h"

/* `ink` is a reduction of SC_REDUCE_INK with SC_CELL_PIXELS rows to a cell, like the miniature.
 * Returns whether the picture is a page, whose subject is its writing. */
bool sc_mark_text(struct sc_analysis *analysis, const struct sc_plane *ink,
                  const struct sc_plane *miniature);

#endif
