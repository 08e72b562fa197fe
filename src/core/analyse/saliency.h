/* Tells a subject from its background by colour alone. */
#ifndef SC_CORE_ANALYSE_SALIENCY_H
#define SC_CORE_ANALYSE_SALIENCY_H

#include "core/analyse/network.h"

/* The importance of a cell that is typical of its picture; a subject has two or three times it. */
#define SC_TYPICAL_IMPORTANCE 48

/* Working memory, too large for a thread's stack. */
struct sc_saliency_scratch {
    int16_t channel[SC_MAX_CELLS], cues[3][SC_MAX_CELLS], total[SC_MAX_CELLS];
    int16_t work[6][SC_MAX_CELLS];
};

/* All planes of the picture have two pixels to a cell's side. */
void sc_find_salient(uint8_t *importance, const struct sc_small_picture *picture,
                     struct sc_grid grid, struct sc_saliency_scratch *scratch);

/* Converts a value from sc_find_salient() to the scale of a subject map. */
static inline int sc_importance_of_cues(int cues)
{
    return sc_clamp((cues - SC_TYPICAL_IMPORTANCE) * 3, 0, 255);
}

#endif
