/* Finds the outlines of things that are in focus where most of the picture is smooth or blurred. */
#ifndef SC_CORE_ANALYSE_OUTLINES_H
#define SC_CORE_ANALYSE_OUTLINES_H

#include "core/analyse/analysis.h"

/* `miniature` has SC_CELL_PIXELS to a cell. The analysis's importance must be set. */
void sc_mark_outlines(struct sc_analysis *analysis, const struct sc_plane *miniature);

#endif
