/* Runs a plan, several files at a time. A single file is a batch of one, and starts no thread. */
#ifndef CLI_BATCH_H
#define CLI_BATCH_H

#include <stdbool.h>

#include "cli/options.h"
#include "cli/plan.h"

/* Tries every job, and returns whether all of them succeeded. */
bool batch_run(struct plan *plan, const struct options *options);

#endif
