/* Seams that were found in the miniature, and how they carry over to the picture. */
#ifndef SC_CORE_PLAN_SEAM_SET_H
#define SC_CORE_PLAN_SEAM_SET_H

#include "core/backend/worker.h"
#include "core/plan/warp.h"

/* The words of a selection on any miniature: its bits, and a part word in each row. */
#define SC_SEAM_SET_WORDS (SC_MAX_MINIATURE / 64 + SC_MAX_CELLS_ALONG * SC_CELL_PIXELS)

struct sc_seam_set {
    int columns, rows, count;
    bool minds_walls; /* it was searched round protected things, and leaves nothing to an even
                         squeeze */
    uint64_t kept[SC_SEAM_SET_WORDS];
};

static inline struct sc_selection sc_seam_selection(const struct sc_seam_set *set)
{
    return (struct sc_selection){set->columns, set->columns - set->count, set->rows,
                                 (uint64_t *)set->kept};
}

/* A window is taken to `length` pixels. What the seams leave undone is spread evenly. */
struct sc_seam_layout {
    int first, span; /* in pixels; no span, no seams */
    int length;
    bool is_smooth; /* they only say where a bent warp squeezes or stretches */
    float blend;    /* how far it has come, from the second set at 0 to the first at 1 */
    struct sc_seam_set sets[2];
};

/* Fills in the bits of a selection on the window. */
void sc_select_seams(struct sc_worker *worker, const struct sc_selection *selection,
                     const struct sc_seam_layout *seams);

/* Makes a warp of the whole picture follow smooth seams. */
void sc_bend_warp(struct sc_warp *warp, const struct sc_seam_layout *seams);

#endif
