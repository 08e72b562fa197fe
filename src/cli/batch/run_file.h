/* Checks the path of a file that describes a whole run: that of --stats-file or --report. */
#ifndef CLI_BATCH_RUN_FILE_H
#define CLI_BATCH_RUN_FILE_H

#include "cli/batch/context.h"

/* The standard stream that a path names, or NULL. Reopening it could truncate a log. */
FILE *run_file_standard_stream(const char *path);

/* Whether a file exists that does not begin with `start`, as one from an earlier run would. */
bool run_file_is_foreign(const char *path, const char *start);

/* Refuses, with a message, a path that the run reads or writes, or a foreign file without -f. A run
 * that is repeated needs no -f for its own file, as a redirection would not. `content` is what it
 * is to hold, such as "the report". */
bool run_file_check(const char *path, const char *start, const char *content,
                    const struct batch *batch);

#endif
