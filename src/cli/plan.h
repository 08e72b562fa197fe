/* Decides, before any work starts, which files are to be carved and what each becomes. */
#ifndef CLI_PLAN_H
#define CLI_PLAN_H

#include "cli/crew.h"
#include "cli/job_list.h"
#include "cli/naming.h"

struct plan {
    struct naming naming;
    struct crew crew;
    struct job_list to_do; /* with those that are refused, in the order of the inputs */
    size_t up_to_date;
};

/* Creates the output folder too, except in a dry run. Reports a failure itself. On success the
 * caller ends with plan_free(). */
bool plan_make(struct plan *plan, const struct options *options);

void plan_free(struct plan *plan);

#endif
