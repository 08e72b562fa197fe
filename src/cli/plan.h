/* Decides, before any work starts, which file each input becomes. */
#ifndef CLI_PLAN_H
#define CLI_PLAN_H

#include <stdbool.h>
#include <stddef.h>

#include "cli/job.h"
#include "cli/options.h"

struct plan {
    struct job *jobs; /* in the order of the inputs */
    size_t count;
};

/* Creates the output folder too. Reports a failure itself. Call plan_free() either way. */
bool plan_make(struct plan *plan, const struct options *options);

void plan_free(struct plan *plan);

#endif
