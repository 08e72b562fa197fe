/* The seam searches of all a device's queues, which run together. */
#ifndef SC_GPU_SEARCHES_H
#define SC_GPU_SEARCHES_H

#include "gpu/device.h"

/* sc_searches_close() is due even after a failure. It accepts NULL, and needs no search running. */
struct sc_searches *sc_searches_open(struct sc_calls *calls);
void sc_searches_close(struct sc_calls *calls, struct sc_searches *searches);

/* Finds the seams of a job whose planes are ready, and reports the pass's progress meanwhile.
 * Returns the status of `calls`, or SC_ECANCELLED. */
int sc_searches_run(struct sc_calls *calls, struct sc_search_job *job, const struct sc_pass *pass);

#endif
