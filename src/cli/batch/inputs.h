/* Expands operands, folders and --files-from into a list of files. */
#ifndef CLI_BATCH_INPUTS_H
#define CLI_BATCH_INPUTS_H

#include "cli/batch/context.h"

/* Adds each input once, in the order given, and a folder's in the order of their names' bytes.
 * Does not descend into the output folder. A folder that cannot be read becomes a refused job.
 * Opens none of them, and reports a failure itself. */
bool inputs_gather(struct batch *batch);

/* Passes over the masks that were found in a folder of inputs. */
void inputs_pass_over_masks(struct batch *batch);

#endif
