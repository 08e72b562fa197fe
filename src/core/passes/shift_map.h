/* Finds, for each cell of a hole, where in the same picture to copy it from. */
#ifndef SC_CORE_PASSES_SHIFT_MAP_H
#define SC_CORE_PASSES_SHIFT_MAP_H

#include "core/util/common.h"

#define SC_FEATURES 4

enum sc_cell_state { SC_CELL_SOURCE, SC_CELL_BARRED, SC_CELL_HOLE };

struct sc_shift {
    int16_t across, down;
};

/* Arrays go row by row with no padding. */
struct sc_shift_map {
    int columns, rows;
    uint8_t (*features)[SC_FEATURES]; /* describe each cell; the hole's are overwritten */
    uint8_t *states;                  /* enum sc_cell_state; not all are holes */
    struct sc_shift *shifts;
};

/* The caller releases map->shifts with free(), which frees the other arrays too. They are zeroed.
 * Returns false if out of memory. */
bool sc_shift_map_alloc(struct sc_shift_map *map, int columns, int rows);

/* Fills in the hole's shifts. None leads into the hole, and none to a barred cell unless no
 * whole patch is left to copy; then each leads to about the nearest cell outside. Returns false if
 * out of memory. */
bool sc_find_shifts(const struct sc_shift_map *map);

#endif
