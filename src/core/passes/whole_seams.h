/* Seams of whole pixels, found at full size, and then removed or repeated. */
#ifndef SC_CORE_PASSES_WHOLE_SEAMS_H
#define SC_CORE_PASSES_WHOLE_SEAMS_H

#include "core/passes/draft.h"

struct sc_seam_goal {
    enum sc_axis axis;
    int length;    /* to make that axis */
    int max_seams; /* that this or another size will want of the same picture */
    int after;     /* as in struct sc_record_key */
    bool all_or_nothing;
    int progress_from, progress_to;
};

int sc_seams_between(int from, int to);

/* Stops short if protected pixels, or a picture one pixel long, leave too few seams. */
int sc_draft_whole_seams(struct sc_draft *draft, struct sc_seam_goal goal);

/* Finds up to order->seams seams in draft->picture, and lowers that count if there are fewer. Of
 * the goal, only the axis and the progress are read. */
int sc_search_order(struct sc_draft *draft, struct sc_seam_goal goal, struct sc_order *order);

#endif
