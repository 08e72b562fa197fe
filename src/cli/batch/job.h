/* Carves one input, and tells of its progress, warnings, statistics or failure. */
#ifndef CLI_BATCH_JOB_H
#define CLI_BATCH_JOB_H

#include "cli/batch/isolation.h"

/* The `work` of an isolated loop over the queue of a struct batch. */
enum item_state job_run(void *opaque, size_t index, const char *crash);

#endif
