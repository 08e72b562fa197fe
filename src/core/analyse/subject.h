/* Makes the subject map, from the model and from cues that need no training. */
#ifndef SC_CORE_ANALYSE_SUBJECT_H
#define SC_CORE_ANALYSE_SUBJECT_H

#include "core/analyse/analysis.h"
#include "core/analyse/saliency.h"

struct sc_small_picture {
    struct sc_plane luma;     /* the miniature */
    const uint8_t *chroma[2]; /* half as wide and high, or NULL */
    const uint8_t *alpha;     /* of each cell, or NULL */
    bool is_rgb;              /* `chroma` is blue and red */
};

struct sc_subject_scratch {
    uint8_t pixels[SC_MAX_CELLS * 4][4]; /* Y, Cb and Cr, at the size of the chroma */
    uint8_t input[SC_MAX_CELLS * 4][4];
    struct sc_cell_colours colours;
    struct sc_saliency_scratch saliency;
};

/* Sets the importance, and marks heads. The analysis has its luma and lines. */
int sc_find_subject(struct sc_worker *worker, struct sc_analysis *analysis,
                    const struct sc_small_picture *picture, struct sc_subject_scratch *scratch);

#endif
