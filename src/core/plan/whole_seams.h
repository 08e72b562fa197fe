/* Seams of whole pixels, found at full size, and then removed or repeated. */
#ifndef SC_CORE_PLAN_WHOLE_SEAMS_H
#define SC_CORE_PLAN_WHOLE_SEAMS_H

#include "core/render/render.h"

struct sc_seam_wish {
    enum sc_axis axis;
    int length;     /* to make that axis */
    int most_seams; /* that this or another size will want of the same picture */
    int after;      /* as in struct sc_record_key */
    bool all_or_nothing;
    int progress_from, progress_to;
};

/* How many seams it takes to get from one length to another. */
int sc_seams_between(int from, int to);

/* Stops short of the length if protected pixels, or a picture one pixel long, leave too few seams.
 */
int sc_carve_whole_seams(struct sc_chain *chain, struct sc_seam_wish wish);

/* Finds up to order->seams seams in the chain's picture, and lowers that count if there are fewer.
 */
int sc_search_order(struct sc_chain *chain, enum sc_axis axis, struct sc_order *order,
                    int progress_from, int progress_to);

#endif
