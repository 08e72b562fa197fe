/* Tries the GPU before `auto` uses it. */
#ifndef SC_CORE_BACKEND_SELF_CHECK_H
#define SC_CORE_BACKEND_SELF_CHECK_H

#include "core/backend/backend.h"

/* Gives the device and the CPU one small job of each kind, and returns SC_EDEVICE if they differ.
 * Then, unless `latency_ns` is NULL, times the device on a frame like the engine's. */
int sc_check_device(const struct sc_backend *backend, const struct sc_engine *engine,
                    int64_t *latency_ns);

#endif
