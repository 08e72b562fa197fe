/* Jobs that are left out because they belong to another shard (--shard) or are up to date (-u). */
#ifndef CLI_BATCH_SKIP_H
#define CLI_BATCH_SKIP_H

#include "cli/args/options.h"
#include "cli/batch/job_list.h"
#include "cli/batch/naming.h"

/* A file's shard depends only on its relative path. */
bool shard_has(struct shard shard, const struct job *job);

/* Says for each job whether its outputs must be known: it is in this shard, or might clash with one
 * that is. The caller frees the result; NULL when out of memory. */
bool *shard_find_relevant(const struct job_list *list, const struct naming *naming);

/* Passes over the jobs that have all their outputs, none of them older than the input, a mask or
 * the map that is used, or recorded as made from other files or options. Returns how many those
 * are. `shared_stamp` is from record_stamp_shared(). */
size_t update_pass_over_finished(struct job_list *list, const struct options *options,
                                 uint32_t shared_stamp);

#endif
