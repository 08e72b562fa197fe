/* Makes the subject map, from the model and from cues that need no training. */
#ifndef SC_CORE_ANALYSE_SUBJECT_H
#define SC_CORE_ANALYSE_SUBJECT_H

#include "core/analyse/analysis.h"
#include "core/analyse/saliency.h"

/* Sets the importance and the first constraints. The analysis has its luma and lines. All planes of
 * the picture have two pixels to a cell's side. `alpha` is that of each cell, or NULL. */
int sc_find_subject(struct sc_worker *worker, struct sc_analysis *analysis,
                    const struct sc_small_picture *picture, const uint8_t *alpha,
                    struct sc_saliency_scratch *scratch);

#endif
