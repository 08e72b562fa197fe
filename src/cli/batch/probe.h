/* Looks into files before any is carved, in a child process. Both functions report a failure. */
#ifndef CLI_BATCH_PROBE_H
#define CLI_BATCH_PROBE_H

#include "cli/batch/context.h"

/* Whether the masks and the saved map can be read again for each input. */
bool probe_side_inputs(const struct options *options);

/* Sorts found files into photos and video, and names outputs. Reads headers only if it must. */
bool probe_inputs(struct batch *batch);

#endif
