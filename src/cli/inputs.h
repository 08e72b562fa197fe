/* From operands, folders and --files-from to a list of files. Opens none of the files. */
#ifndef CLI_INPUTS_H
#define CLI_INPUTS_H

#include "cli/job_list.h"
#include "cli/options.h"

/* Adds each input once, in the order given, and a folder's in the order of their names' bytes.
 * Does not descend into `output_folder`. A folder that cannot be read becomes a refused job.
 * Reports a failure itself. */
bool inputs_gather(struct job_list *list, const struct options *options, const char *output_folder,
                   bool is_template);

#endif
