/* The one cost by which every way of changing an axis is priced. weights.h gives its units. */
#ifndef SC_CORE_PLAN_COST_H
#define SC_CORE_PLAN_COST_H

#include "core/plan/bins.h"

/* The costs of changing each column, which are all that a straight warp needs. */
struct sc_columns {
    struct sc_terms {
        float length;           /* of the result */
        float scene_value;      /* the cost of trimming the whole width */
        float usual_scale;      /* outlines resist a stronger change than this */
        float most_bend;        /* what all bent lines together can cost; it may be infinite */
        float streaky, streaks; /* as in the weights */
    } terms;
    float value[SC_BINS];     /* the cost of trimming off its subjects */
    float stiffness[SC_BINS]; /* the cost of deforming them */
    float doubt[SC_BINS];     /* the cost of deforming doubtful subjects */
    float rigidity[SC_BINS];  /* the cost of even a slight change to its objects */
    float detail[SC_BINS];    /* the cost of squeezing its detail */
    float outline[SC_BINS];   /* what a scale unlike the rest of the picture's costs */
    float scene[SC_BINS];     /* the credit for showing it, which streaks forfeit */
    /* A column costs `pull` times its squared distance from `aim`, a fraction of the result. */
    float pull[SC_BINS], aim[SC_BINS];
    float cut[SC_BINS + 1];  /* the cost of a window's edge just before the column */
    float kink[SC_BINS + 1]; /* times the change of scale from the column before */
    float bend[SC_BINS + 1]; /* likewise, for the lines that cross there */
};

/* Adds a pull towards `aim`. A column's aim is the weighted mean of all such. */
static inline void sc_add_pull(struct sc_columns *columns, int x, float aim, float pull)
{
    columns->pull[x] += pull;
    columns->aim[x] += (aim - columns->aim[x]) * pull / sc_maxf(columns->pull[x], 1e-9f);
}

struct sc_cost_map {
    const struct sc_bins *bins;
    bool may_trim, may_squeeze, runs_down, is_given, has_regions;
    bool has_centred_subject;
    float aspect; /* the source's length over its rows */
    struct sc_columns columns;
    float value[SC_BINS][SC_BINS], stiffness[SC_BINS][SC_BINS], doubt[SC_BINS][SC_BINS],
        rigidity[SC_BINS][SC_BINS], detail[SC_BINS][SC_BINS], outline[SC_BINS][SC_BINS];
    float busy[SC_BINS]; /* from 0 for a blank column to 1 if a change in it could be seen */
};

/* Scales the value of the background and the credit for seams, which matter less in a slot. */
float sc_scene_share(const struct sc_problem *problem);

/* The map borrows the bins. */
void sc_make_cost_map(struct sc_cost_map *map, const struct sc_bins *bins,
                      const struct sc_problem *problem);

/* The cost of moving a point of a line sideways from its chord, by the source's length. */
float sc_bend_weight(const struct sc_cost_map *map, const struct sc_line_ends *line);

/* The cost of trimming column x off. */
static inline float sc_column_loss(const struct sc_columns *columns, int x)
{
    return columns->value[x] + columns->terms.scene_value / SC_BINS;
}

/* The cost of showing column x at a scale, without the cost of its position. */
float sc_column_strain(const struct sc_columns *columns, int x, float scale);

/* What a straight warp does to each column. Its cost is then a sum of products, so that one window
 * is quickly priced on many frames. */
struct sc_straight_window {
    float first, end;
    float lost[SC_BINS], shown[SC_BINS], position[SC_BINS], change[SC_BINS];
    float deformation[SC_BINS], risk[SC_BINS], flexure[SC_BINS], crush[SC_BINS],
        unlikeness[SC_BINS], forfeit[SC_BINS];
};

/* Fills in a window from `first` to `end` whose bins land on `edges` in every row. */
void sc_lay_window(struct sc_straight_window *window, const struct sc_terms *terms,
                   const float *edges, float first, float end);

float sc_straight_cost(const struct sc_columns *columns, const struct sc_straight_window *window);

struct sc_price {
    float total;
    float subject;    /* the part of it that is for deforming subjects */
    float distortion; /* as in sc_stats */
};

/* Prices a carving that may differ from row to row. Kinks are left out, because seams change the
 * scale from bin to bin all the time without that showing. */
struct sc_price sc_price_of(const struct sc_cost_map *map, const struct sc_landing *landing);

/* The share of the detail in view that a carving squeezes to a third of its width or less. */
float sc_crushed_share(const struct sc_cost_map *map, const struct sc_landing *landing);

#endif
