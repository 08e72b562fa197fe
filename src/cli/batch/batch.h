/* Decides which files are carved and what each becomes, and then carves several at a time. A single
 * file is a batch of one, and starts no thread. */
#ifndef CLI_BATCH_BATCH_H
#define CLI_BATCH_BATCH_H

#include "cli/args/options.h"

/* Tries every input, reports each failure, and returns whether there was none. */
bool batch_run(const struct options *options);

#endif
