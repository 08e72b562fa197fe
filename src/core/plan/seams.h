/* Seams that were found in the miniature, and how they carry over to the picture. */
#ifndef SC_CORE_PLAN_SEAMS_H
#define SC_CORE_PLAN_SEAMS_H

#include "core/plan/bins.h"
#include "core/plan/warp.h"

#define SC_MAX_COLUMNS (SC_MAX_CELLS_ALONG * SC_CELL_PIXELS)
/* The words of a selection on any miniature: its bits, and a part word in each row. */
#define SC_SEAM_SET_WORDS (SC_MAX_MINIATURE / 64 + SC_MAX_COLUMNS)

struct sc_seam_set {
    int columns, rows, count; /* in the miniature; with no seams, the rest is not set */
    int taken;                /* from each row of the picture, in pixels; 0 for smooth seams */
    bool minds_walls;         /* it was searched round protected things */
    uint64_t kept[SC_SEAM_SET_WORDS];
};

static inline const uint64_t *sc_seam_row(const struct sc_seam_set *set, int y)
{
    return set->kept + (ptrdiff_t)y * sc_selection_row_words(set->columns);
}

struct sc_seams {
    struct sc_seam_set set, old;
    float blend; /* how far a glide has come, from `old` at 0 to `set` at 1 */
};

/* One axis of a layer: seams through the whole source, and then a warp of a window on what they
 * leave. Smooth seams take no pixels, and bend the warp instead. */
struct sc_carving {
    struct sc_seams seams;
    struct sc_warp warp;
};

/* The pixels that whole seams take from each row. */
static inline int sc_seams_taken(const struct sc_seams *seams)
{
    if (seams->blend == 1)
        return seams->set.taken;
    return seams->old.taken +
           (int)floorf((float)(seams->set.taken - seams->old.taken) * seams->blend + 0.5f);
}

/* Where the bins land once the set has taken its pixels. Smooth seams make the whole change. */
void sc_land_seams(struct sc_landing *landing, const struct sc_seam_set *set,
                   const struct sc_problem *problem);

/* Fills in the bits of a selection on the whole picture. */
void sc_select_seams(struct sc_worker *worker, const struct sc_selection *selection,
                     const struct sc_seams *seams);

/* Makes a warp of the whole picture to `carved` pixels follow smooth seams. */
void sc_bend_warp(struct sc_warp *warp, const struct sc_seams *seams, int carved);

#endif
