/* What the caller gets for a frame: its sc_result, and how each size was reached. */
#ifndef SC_CORE_REPORT_H
#define SC_CORE_REPORT_H

#include "core/plan/planner.h"

struct sc_report {
    sc_result result; /* points to the rest */
    void *map;
    sc_picture *pictures[SC_MOST_SIZES];
    const sc_layout *layouts[SC_MOST_SIZES];
    sc_object objects[SC_MAX_OBJECTS];
    struct sc_size_report {
        sc_outcome outcome;
        sc_layout layout;
        sc_placement placements[SC_MAX_LAYERS];
        sc_fault faults[SC_MAX_OBJECTS];
    } sizes[];
};

/* `analysis` may be NULL. Returns NULL if out of memory. */
struct sc_report *sc_start_report(const struct sc_context *context,
                                  const struct sc_analysis *analysis, void *tag);

/* Fills in a size's outcome and layout. `plan` is NULL if that size was carved classically. */
void sc_report_plan(struct sc_report *report, const struct sc_context *context, int size_index,
                    const struct sc_plan *plan);

/* Once a result has been pulled, its pictures and views are the caller's. Accepts NULL. */
void sc_report_free(struct sc_report *report, bool was_pulled);

/* The running mean of a size's outcomes. It starts zeroed. */
struct sc_outcome_tally {
    sc_outcome mean;
    int64_t frames, frames_by_method[SC_METHOD_FIT + 1];
    int64_t faulty_us; /* for how long its verdict has had a fault */
};

void sc_tally_outcome(struct sc_outcome_tally *tally, sc_outcome outcome);

/* Warns of a layout's first fault once it has lasted. `elapsed_us` is the time since the frame
 * before, or negative for a frame on its own, whose faults count at once. */
void sc_warn_of_faults(struct sc_context *context, struct sc_outcome_tally *tally,
                       const sc_layout *layout, int elapsed_us);

#endif
