/* One input, carved into its outputs. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "cli/opening.h"
#include "cli/progress.h"

/* Reports its own failure, progress and statistics. Jobs may run on separate threads. */
bool job_run(const struct job *job, const struct job_setting *setting, struct progress *progress);

#endif
