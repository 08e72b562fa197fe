/* --shard K/N. A file's shard follows from its relative path alone. */
#ifndef CLI_SHARD_H
#define CLI_SHARD_H

#include "cli/job_list.h"
#include "cli/naming.h"

bool shard_has(struct shard shard, const struct job *job);

/* Says for each job whether its outputs must be known: it is in this shard, or might clash with one
 * that is. The caller frees the result; NULL when out of memory. */
bool *shard_find_concerned(const struct job_list *list, const struct naming *naming);

#endif
