/* -u: records in an extended attribute what each output was made from, and finds by those records
 * and by files' times which jobs are up to date. */
#ifndef CLI_BATCH_UPDATE_H
#define CLI_BATCH_UPDATE_H

#include "cli/batch/context.h"

/* Hashes the masks and the map that is used, as they are now. */
uint32_t record_stamp_side_inputs(const struct options *options);

/* For an output that is whole and has its time. Where this fails, -u goes by times alone. */
void record_write(int fd, const struct media_output *output, const struct job *job,
                  const struct batch *batch);

/* Whether the file is a copy that we made of the job's input, and is unchanged since. */
bool record_vouches_for(const char *path, const struct job *job);

/* Passes over the jobs that have all their outputs, none of them older than the input, a mask or
 * the map that is used, or recorded as made from other files or options. Counts them in `batch`. */
void update_pass_over_finished(struct batch *batch);

#endif
