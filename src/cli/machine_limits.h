/* What the machine, the container and `ulimit` leave to this process. INT64_MAX is no known limit.
 * `root` is put before /proc and /sys, and is "" except in tests. */
#ifndef CLI_MACHINE_LIMITS_H
#define CLI_MACHINE_LIMITS_H

#include <stdint.h>

int64_t machine_cpu_quota(const char *root); /* in whole CPUs, rounded up */
int64_t machine_free_memory(const char *root);
int64_t machine_free_address_space(const char *root);

#endif
