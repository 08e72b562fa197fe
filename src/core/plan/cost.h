/* The one cost by which every way of changing an axis is priced. Losing the whole scene costs about
 * 1, and a subject 2. Lengths are shares of the source's, and the axis runs along the rows. */
#ifndef SC_CORE_PLAN_COST_H
#define SC_CORE_PLAN_COST_H

#include "core/analyse/analysis.h"

#define SC_BINS 64

/* What each column stands to lose, which is all that a straight warp needs. */
struct sc_columns {
    float value[SC_BINS];     /* of its subjects, if it is trimmed */
    float stiffness[SC_BINS]; /* what deforming them costs */
    float doubt[SC_BINS];     /* likewise, for what may be a subject */
    float detail[SC_BINS];    /* what crushing it costs */
    float scene[SC_BINS];     /* and the credit for showing it that streaks forfeit */
    float pull[SC_BINS],
        aim[SC_BINS];       /* times the square of its distance from `aim`, a share of the result */
    float cut[SC_BINS + 1]; /* for an edge of the window before it */
    float kink[SC_BINS + 1]; /* times the change of scale from the one before */
};

struct sc_cost_map {
    float length; /* of the result */
    bool may_squeeze, runs_down, is_given, has_regions;
    float aspect; /* the source's length over its rows */
    struct sc_columns columns;
    uint8_t importance[SC_BINS][SC_BINS], constraint[SC_BINS][SC_BINS];
    float value[SC_BINS][SC_BINS], stiffness[SC_BINS][SC_BINS], doubt[SC_BINS][SC_BINS],
        detail[SC_BINS][SC_BINS];
    float severed[SC_BINS + 1]
                 [2]; /* the value before and after an edge, of the things that it runs through */
    float busy[SC_BINS]; /* from 0 for a blank column to 1 if a change in it could be seen */
    float plain_kink[SC_BINS + 1]; /* without the lines' part */
    int line_count;
    struct sc_line_ends {
        float x[2], y[2];
    } lines[SC_MAX_LINES];
};

/* Where the edges of each row's bins land. What is outside 0 to `length` is trimmed. */
struct sc_landing {
    float length;
    float edges[SC_BINS][SC_BINS + 1];
};

enum sc_candidate {
    SC_CANDIDATE_CROP = 1 << 0, /* which also lets the others trim */
    SC_CANDIDATE_WARP = 1 << 1,
    SC_CANDIDATE_SEAMS = 1 << 2,
};

/* What is to be planned: one axis of a frame, or of several frames that share a carving. */
struct sc_problem {
    const struct sc_analysis *const *frames;
    int count;
    enum sc_axis axis;
    int source_width, rows; /* in pixels */
    int carved, width;      /* it is carved to the first, and scaled evenly to the second */
    unsigned candidates;    /* enum sc_candidate */
    const struct sc_landing *before; /* what the other axis has had done to it, or NULL */
    const bool *captions;            /* cells with text that other frames have shown, or NULL */
    const struct sc_seam_set *held;  /* seams that new ones should keep to; or NULL */
};

void sc_make_cost_map(struct sc_cost_map *map, const struct sc_problem *problem);

/* Where in the source a position of a row lies. Both are shares, from 0 to 1. */
float sc_landing_source(const struct sc_landing *landing, int row, float position);

float sc_land_point(const struct sc_landing *landing, float x, float y);

float sc_bend_weight(const struct sc_cost_map *map, const struct sc_line_ends *line);

/* All that is lost if a column is trimmed. */
float sc_column_loss(const struct sc_columns *columns, int x);

/* For showing it at a scale, apart from its pull. */
float sc_column_strain(const struct sc_columns *columns, int x, float scale);

static inline float sc_column_drift(const struct sc_columns *columns, int x, float position)
{
    return columns->pull[x] * (position - columns->aim[x]) * (position - columns->aim[x]);
}

/* For an edge of the window anywhere. */
float sc_edge_cost(const struct sc_columns *columns, float position);

/* For a window from `first` to `end` whose bins land on `edges` in every row. */
float sc_straight_cost(const struct sc_columns *columns, const float *edges, float first, float end,
                       float length);

struct sc_price {
    float total;
    float subject; /* the part of it that is for deforming subjects */

    float severed;    /* the value that is trimmed off things that are partly shown */
    float distortion; /* as in sc_stats */
};

/* For a carving that may differ from row to row. */
struct sc_price sc_price_of(const struct sc_cost_map *map, const struct sc_landing *landing);

/* Whether a viewer would notice. */
bool sc_cuts_visibly(float severed);
bool sc_deforms_visibly(float distortion);

#endif
