/* A loop on several threads, which last only as long as it does. */
#ifndef MEDIA_PARALLEL_H
#define MEDIA_PARALLEL_H

#include <stddef.h>

/* Calls `work` for each index below `count`, starting them in order. The calling thread is one of
 * `threads`: if no other can be started, the loop is slower but complete. */
void parallel_for_each(int threads, size_t count, void (*work)(void *opaque, size_t index),
                       void *opaque);

#endif
