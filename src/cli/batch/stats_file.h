/* The file of --stats-file. */
#ifndef CLI_BATCH_STATS_FILE_H
#define CLI_BATCH_STATS_FILE_H

#include <stdio.h>

#include "cli/args/options.h"
#include "cli/batch/job_list.h"

/* Leaves *out NULL if none is wanted. Writes a line for each job that was passed over for a reason.
 * Both report a failure. */
bool stats_file_open(FILE **out, const struct job_list *list, const struct options *options);
bool stats_file_close(FILE *file, const struct options *options);

#endif
