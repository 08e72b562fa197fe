/* Finds long, straight, slanting edges. Upright and level ones stay straight under straight seams,
 * but a slanting one bends wherever the squeeze changes along it. */
#ifndef SC_CORE_ANALYSE_LINES_H
#define SC_CORE_ANALYSE_LINES_H

#include "core/analyse/grid.h"

/* The longest kind of line that runs from a column to the next. */
enum sc_line { SC_LINE_NONE, SC_LINE_SHORT, SC_LINE_LONG };

void sc_find_lines(uint8_t lines[SC_MAX_CELLS_ALONG], const uint8_t *luma, struct sc_grid grid);

#endif
