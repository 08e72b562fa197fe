/* All that planning needs to know of one frame. */
#ifndef SC_CORE_ANALYSE_ANALYSIS_H
#define SC_CORE_ANALYSE_ANALYSIS_H

#include "core/analyse/grid.h"
#include "core/backend/worker.h"

/* Some things are ruined by an uneven squeeze however small they are, so they make a constraint on
 * every seam through them, apart from their importance. */
enum sc_constraint {
    SC_CONSTRAINT_NONE,
    SC_CONSTRAINT_OUTLINE, /* as the next, unless a clear subject needs the room */
    SC_CONSTRAINT_FAIR,    /* squeezed little more than by a plain scale */
    SC_CONSTRAINT_EQUAL,   /* squeezed no more than the most important thing in the picture */
    SC_CONSTRAINT_FIRST,   /* squeezed last of all */
};

struct sc_analysis {
    struct sc_grid grid;
    bool has_constraints; /* they cost more to find, so most frames of a video go without */
    bool has_regions;     /* these make constraints in any frame */
    uint8_t luma[SC_MAX_CELLS], importance[SC_MAX_CELLS], constraint[SC_MAX_CELLS];
};

/* The caller sets has_constraints. */
int sc_analyse(struct sc_worker *worker, struct sc_analysis *analysis, const sc_picture *source);

#endif
