/* Tells a subject from its background by colour alone. */
#ifndef SC_CORE_ANALYSE_SALIENCY_H
#define SC_CORE_ANALYSE_SALIENCY_H

#include "core/analyse/grid.h"

/* The importance of a cell that is typical of its picture; a subject has two or three times it. */
#define SC_TYPICAL_IMPORTANCE 48

/* Y, Cb and Cr of each cell, 0 to 255. */
struct sc_cell_colours {
    int16_t channel[3][SC_MAX_CELLS];
};

/* Working memory, too large for a thread's stack. */
struct sc_saliency_scratch {
    int16_t channel[SC_MAX_CELLS], cues[3][SC_MAX_CELLS], total[SC_MAX_CELLS];
    int16_t work[6][SC_MAX_CELLS];
};

void sc_find_salient(uint8_t *importance, const struct sc_cell_colours *colours,
                     struct sc_grid grid, struct sc_saliency_scratch *scratch);

/* Adds a cue to `total`, scaled so that its root mean square is `typical`. One whose root mean
 * square is under `noise` is scaled no more than that would be. */
void sc_add_cue(int16_t *total, const int16_t *cue, int count, int typical, int noise);

#endif
