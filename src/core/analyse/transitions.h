/* Finds dissolves and wipes, which no two neighbouring frames give away, and cuts between shots
 * that are too alike in their light and dark for sc_follow_frame(). */
#ifndef SC_CORE_ANALYSE_TRANSITIONS_H
#define SC_CORE_ANALYSE_TRANSITIONS_H

#include "core/analyse/analysis.h"

#define SC_SKETCH_BLOCKS (SC_MAX_CELLS / 16)
#define SC_SKETCH_PARTS 4
#define SC_SKETCHES_KEPT 80

/* Numbers of frames. Those between `before` and `after` show some of each shot. */
struct sc_transition {
    int64_t before, middle, after;
};

/* What is kept of a frame, for each block of cells. Gradients are across and down, about 128. */
struct sc_sketch {
    int64_t number, time;
    int blocks, columns;
    uint8_t luma[SC_SKETCH_BLOCKS];       /* of one cell */
    uint8_t fine[2 * SC_SKETCH_BLOCKS];   /* gradients at that cell */
    uint8_t coarse[2 * SC_SKETCH_BLOCKS]; /* gradients between blocks */
    int8_t signs[2 * SC_SKETCH_BLOCKS];   /* of the coarse gradients, or 0 within the noise */
    int detail;                           /* how many signs are not 0 */
    int energies[SC_SKETCH_PARTS];        /* sums of the gradients' squares */
    int64_t path;                         /* how far the fine gradients have gone in this shot */
    bool holds;                           /* the picture is like that of a moment before */
};

/* Zeroed, it has seen nothing. */
struct sc_transitions {
    int64_t first, end; /* counts of sketches: those of the present shot */
    float certainty;    /* of `likeliest`, or 0 if there is none */
    struct sc_transition likeliest;
    int64_t start_time, found_time; /* when it starts, and when it was found */
    struct sc_sketch sketches[SC_SKETCHES_KEPT];
};

/* Call this for each frame in turn, once its `change` is known. The first must be a cut. */
void sc_seek_transition(struct sc_transitions *transitions, const struct sc_analysis *frame,
                        int64_t number);

/* Gives a transition once: when it is over, or sooner if its middle is frame `due` or earlier. */
bool sc_take_transition(struct sc_transitions *transitions, int64_t due,
                        struct sc_transition *found);

#endif
