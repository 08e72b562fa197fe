/* -u. It goes by times alone, as make does. */
#ifndef CLI_UPDATE_H
#define CLI_UPDATE_H

#include "cli/job_list.h"
#include "cli/options.h"

/* Passes over the jobs that have all their outputs, none of them older than the input, a mask or
 * the map that is used. Returns how many those are. */
size_t update_pass_over_finished(struct job_list *list, const struct options *options);

#endif
