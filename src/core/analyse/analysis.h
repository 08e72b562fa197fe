/* All that planning needs to know of one frame. */
#ifndef SC_CORE_ANALYSE_ANALYSIS_H
#define SC_CORE_ANALYSE_ANALYSIS_H

#include "core/analyse/grid.h"
#include "core/backend/worker.h"

/* For sc_context.detectors. Faces go by sc_params.faces. */
enum sc_detector { SC_DETECT_SUBJECT = 1 << 0 /* importance, text, outlines and movement */ };

/* Some things are ruined by an uneven squeeze however small they are, so they put a constraint on
 * every seam through them, apart from their importance. */
enum sc_constraint {
    SC_CONSTRAINT_NONE,
    SC_CONSTRAINT_OUTLINE, /* as the next, unless a clear subject needs the room */
    SC_CONSTRAINT_FAIR,    /* squeezed little more than by a plain scale */
    SC_CONSTRAINT_EQUAL,   /* squeezed no more than the most important thing in the picture */
    SC_CONSTRAINT_FIRST,   /* squeezed last of all */
};

/* How a frame of a video differs from the one before. */
struct sc_change {
    bool is_cut;
    int travel; /* roughly how far the picture's detail has moved, in 256ths of a cell */
};

struct sc_analysis {
    struct sc_grid grid;
    int64_t time;            /* in a timeline: microseconds, always rising */
    struct sc_change change; /* likewise */
    bool has_constraints;    /* they cost more to find, so most frames of a video go without */
    bool has_regions;        /* masks give constraints in any frame */
    uint8_t luma[SC_MAX_CELLS], importance[SC_MAX_CELLS], constraint[SC_MAX_CELLS];
};

/* Runs the stream's detectors on one picture. The caller sets has_constraints. */
int sc_analyse(struct sc_worker *worker, struct sc_analysis *analysis, const sc_picture *source);

#endif
