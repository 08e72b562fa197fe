/* Finds lone small objects and long slanting lines in the mean of several frames. */
#ifndef SC_CORE_ANALYSE_STRUCTURE_H
#define SC_CORE_ANALYSE_STRUCTURE_H

#include "core/analyse/analysis.h"

/* The longest kind of line that runs from a column to the next. Upright and level lines stay
 * straight under straight seams, but a slanting one bends wherever the squeeze changes along it. */
enum sc_line { SC_LINE_NONE, SC_LINE_SHORT, SC_LINE_LONG };

/* Raises `constraint`. `lines` has SC_MAX_CELLS_ALONG entries, or is NULL. */
void sc_analyse_structure(uint8_t *constraint, uint8_t *lines, const uint8_t *luma,
                          struct sc_grid grid);

#endif
