/* All that planning needs to know of one frame. */
#ifndef SC_CORE_SKETCH_H
#define SC_CORE_SKETCH_H

#include "core/grid.h"
#include "core/worker.h"

/* Some things are ruined by an uneven squeeze however small they are, so they make a claim on every
 * seam through them, apart from their importance. */
enum sc_claim {
    SC_CLAIM_NONE,
    SC_CLAIM_OUTLINE, /* as the next, unless a clear subject needs the room */
    SC_CLAIM_FAIR,    /* squeezed little more than by a plain scale */
    SC_CLAIM_EQUAL,   /* squeezed no more than the most important thing in the picture */
    SC_CLAIM_FIRST,   /* squeezed last of all */
};

struct sc_sketch {
    struct sc_grid grid;
    bool has_claims;  /* they cost more to find, so most frames of a video go without */
    bool has_regions; /* these make claims in any frame */
    uint8_t luma[SC_MOST_CELLS], importance[SC_MOST_CELLS], claim[SC_MOST_CELLS];
};

/* The caller sets has_claims. */
int sc_sketch_picture(struct sc_worker *worker, struct sc_sketch *sketch, const sc_picture *source);

#endif
