/* Decides which files are carved and what each becomes, and then carves several at a time. A single
 * file is a batch of one, and starts no thread. */
#ifndef CLI_BATCH_BATCH_H
#define CLI_BATCH_BATCH_H

#include "cli/args/options.h"

/* From the best to the worst. */
enum batch_outcome { BATCH_DONE, BATCH_REJECTED, BATCH_FAILED };

/* Tries every input, and reports each failure and each result that --strict rejects. */
enum batch_outcome batch_run(const struct options *options);

#endif
