/* The few calls that POSIX lacks. Those with an int result return 0, or -1 with errno set. */
#ifndef MEDIA_PLATFORM_H
#define MEDIA_PLATFORM_H

#include <stddef.h>
#include <stdint.h>

/* The absolute path of the running program, with links resolved. */
int platform_executable_path(char *path, size_t size);

/* Like rename(), but fails with EEXIST rather than replace anything. */
int platform_rename_exclusive(const char *from, const char *to);

/* Locks a file that is open for writing until the last copy of `fd` is closed, without hindering
 * reads or writes. Fails with EAGAIN if it is locked already, even by this process. */
int platform_try_lock(int fd);

/* What the machine, the container and `ulimit` leave to this process. INT64_MAX is no known limit.
 * `root` is put before /proc and /sys, and is "" except in tests. */
int64_t platform_cpu_quota(const char *root); /* in whole CPUs, rounded up */
int64_t platform_free_memory(const char *root);
int64_t platform_free_address_space(const char *root);

#endif
