/* -n. */
#ifndef CLI_DRY_RUN_H
#define CLI_DRY_RUN_H

#include "media/media.h"

/* Prints "INPUT -> OUTPUT" on standard output for each file that would be written, or fails as
 * media_carve() would if one is in the way. */
bool dry_run_print(const char *input, const struct media_task *task, struct media_error *error);

#endif
