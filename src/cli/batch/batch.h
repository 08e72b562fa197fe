/* Decides which files are carved and what each becomes, and then carves several at a time. A single
 * file is a batch of one, and starts no thread. */
#ifndef CLI_BATCH_BATCH_H
#define CLI_BATCH_BATCH_H

#include "cli/args/options.h"

enum exit_status { STATUS_DONE = 0, STATUS_FAILED = 1, STATUS_USAGE = 2, STATUS_REJECTED = 3 };

/* Tries every input, and reports each failure and each result that --strict rejects. */
enum exit_status batch_run(struct options *options);

#endif
