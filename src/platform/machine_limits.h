/* What the machine, the container and `ulimit` leave to this process. INT64_MAX is no known limit.
 * `root` is put before /proc and /sys, and is "" except in tests. */
#ifndef SC_PLATFORM_MACHINE_LIMITS_H
#define SC_PLATFORM_MACHINE_LIMITS_H

#include <stdint.h>

int64_t sc_cpu_quota(const char *root); /* in whole CPUs, rounded up */
int64_t sc_available_memory(const char *root);
int64_t sc_available_address_space(const char *root);

#endif
