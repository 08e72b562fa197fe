/* Summarises frames on a square of SC_BINS by SC_BINS bins, on which one axis is planned. That axis
 * runs along the rows, and positions are fractions of the source's length. */
#ifndef SC_CORE_PLAN_BINS_H
#define SC_CORE_PLAN_BINS_H

#include <math.h>

#include "core/analyse/analysis.h"
#include "core/plan/weights.h"

#define SC_BINS 64

/* The share of a bin that lies between two positions. */
static inline float sc_bin_cover(int bin, float first, float end)
{
    return sc_maxf(sc_minf(end * SC_BINS, (float)bin + 1) - sc_maxf(first * SC_BINS, (float)bin),
                   0);
}

/* A landing maps the edges of each row's bins into the result. Outside 0 to `length` is trimmed. */
struct sc_landing {
    float length;
    float edges[SC_BINS][SC_BINS + 1];
};

/* Maps a position in a row of the result back to the source. Both are from 0 to 1. */
float sc_landing_source(const struct sc_landing *landing, int row, float position);
/* The share of the source's length that is in view, as a mean over its rows. */
float sc_landing_shown(const struct sc_landing *landing);
float sc_land_point(const struct sc_landing *landing, float x, float y);

/* One axis of a photo, or of several frames that are to share a carving. */
struct sc_problem {
    const struct sc_analysis *const *frames; /* the first gives the detail, outlines and lines */
    int count;
    enum sc_axis axis;
    int source_width, rows; /* in pixels */
    struct sc_goal goal;
    const struct sc_landing *before;  /* the other axis's carving, if it came first; or NULL */
    const struct sc_objects *objects; /* a single frame's objects, or NULL */
    const bool *captions;             /* cells with text that other frames have shown, or NULL */
    float clearance;                  /* how far seams stay from subjects, which may move later */
};

static inline float sc_problem_length(const struct sc_problem *problem)
{
    return (float)problem->goal.carved / (float)problem->source_width;
}

static inline struct sc_problem sc_after_seams(struct sc_problem problem, int taken)
{
    problem.source_width -= taken;
    return problem;
}

struct sc_bin {
    uint8_t importance, constraint;
    /* The clarity, of 255, of an edge that carving could break, and of a slanting one. */
    uint8_t outline, slant;
    float detail; /* the mean difference between neighbours along the axis, less noise */
};

static inline bool sc_shows_subject(const struct sc_bin *bin)
{
    return bin->importance >= SC_SUBJECT_IMPORTANCE && bin->constraint != SC_CONSTRAINT_TEXT;
}

struct sc_bins {
    struct sc_bin at[SC_BINS][SC_BINS];
    bool has_walls; /* some bin of the source is protected */
    float middle;   /* where the middle of the source lies, which seams may have moved */
    int line_count;
    struct sc_line_ends {
        float x[2], y[2];
    } lines[SC_MAX_LINES];
    int object_count;
    struct sc_bin_object {
        struct sc_area area, roomy; /* with the planned axis first */
        struct sc_found found;
    } objects[SC_MAX_OBJECTS];
};

void sc_gather_bins(struct sc_bins *bins, const struct sc_problem *problem);

/* Resamples the bins to show the picture after its seams are removed. */
void sc_move_bins(struct sc_bins *target, const struct sc_bins *source,
                  const struct sc_landing *seams);

#endif
