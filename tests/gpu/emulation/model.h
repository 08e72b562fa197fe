/* The timed mode: kernels and copies take a set time and do no work, so that the scheduling of
 * frames can be measured. Streams overlap without limit. Work on a picture as small as that of
 * `auto`'s self-check is really done, and takes no time, until the first larger one goes up. */
#ifndef EMULATION_MODEL_H
#define EMULATION_MODEL_H

#include "controls.h"

bool is_timed(void);

/* These need the lock of a call. The last two give nanoseconds. */
bool skips_work(void);
int64_t time_for_copy(size_t size);
int64_t time_for_launch(void);

int64_t now_ns(void);
void sleep_until(int64_t ns);

/* Set around a launch of the search kernel. */
extern _Thread_local bool launches_search;

#endif
