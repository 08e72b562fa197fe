/* Keeps the jobs of a batch from writing over each other's inputs and outputs. */
#ifndef CLI_BATCH_CLASHES_H
#define CLI_BATCH_CLASHES_H

#include "cli/batch/job_list.h"

/* Refuses the jobs that share an output, or whose output is another's input. Passes over the files
 * that an earlier run of the same command left among the inputs. Reports a failure. */
bool clashes_resolve(struct job_list *list);

#endif
