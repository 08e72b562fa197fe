/* Finds long, straight, slanting edges. Upright and level ones stay straight under straight seams,
 * but a slanting one bends wherever the squeeze changes along it. */
#ifndef SC_CORE_LINES_H
#define SC_CORE_LINES_H

#include "core/grid.h"

/* Sets tied[x] to whether such a line runs from column x to column x + 1. */
void sc_find_lines(bool tied[SC_MOST_CELLS_ALONG], const uint8_t *luma, struct sc_grid grid);

#endif
