/* What the steps of a run share. A child process works on its own copy. */
#ifndef CLI_BATCH_CONTEXT_H
#define CLI_BATCH_CONTEXT_H

#include "cli/batch/budget.h"
#include "cli/batch/naming.h"

struct batch {
    struct options *options;
    struct naming naming;
    struct budget budget;
    struct job_list list; /* in the order of the inputs */
    struct job **queue;   /* first the jobs to probe, and later all that are not passed over */
    size_t queued, up_to_date;
    uint32_t side_inputs_stamp; /* from record_stamp_side_inputs() */
    struct report_file *report; /* or NULL */

    /* These fields are used in the process that runs the jobs. */
    FILE *stats_file;        /* or NULL */
    _Atomic unsigned scopes; /* of the files carved so far; see scopes_of() */
};

#endif
