/* One input, carved into one output. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include <stdbool.h>

#include "cli/options.h"
#include "cli/progress.h"

struct job {
    const char *input;
    char *output;
    const char *rival; /* another input with the same output, or NULL */
};

/* Reports its own failure, progress and statistics. Jobs may run on separate threads. */
bool job_run(const struct job *job, const struct options *options, int threads,
             struct progress *progress);

#endif
