/* The masks and the map, which every input of a run reads. */
#ifndef CLI_SHARED_INPUTS_H
#define CLI_SHARED_INPUTS_H

#include "cli/job_list.h"
#include "cli/options.h"

/* Passes over the masks that were found in a folder of inputs. */
void shared_inputs_pass_over(struct job_list *list, const struct options *options);

/* Whether several inputs can read them. Reports a failure itself: once, not for each input. */
bool shared_inputs_check(const struct options *options);

#endif
