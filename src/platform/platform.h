/* What the library and the command need of the operating system beyond plain POSIX.
 * It depends on neither, so both may use it. */
#ifndef SC_PLATFORM_PLATFORM_H
#define SC_PLATFORM_PLATFORM_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SC_NS_PER_MS INT64_C(1000000)
#define SC_NS_PER_SECOND INT64_C(1000000000)
#define SC_HUGE_PAGE ((size_t)2 << 20)

int64_t sc_clock_ns(void);

/* Starts a thread on another CPU than the caller's. Its affinity is in flux until this returns, so
 * it must first wait for a lock that the caller holds. */
bool sc_start_thread(pthread_t *thread, void *(*run)(void *), void *argument);

/* Memory on an SC_HUGE_PAGE boundary, or NULL. `size` is whole pages; release it with munmap(). */
void *sc_map_huge_pages(size_t size);

/* Writes the path of the module `name`, which is found relative to the library, or to the program
 * that the library is part of. Returns false if there is no such file. */
bool sc_find_module(char *path, size_t size, const char *name);

/* Like rename(), but fails with EEXIST rather than replace anything. */
int sc_rename_exclusive(const char *from, const char *to);

/* Locks a file that is open for writing until the last copy of `fd` is closed, without hindering
 * reads or writes. Returns 0, or -1 with errno: EAGAIN if it is locked, even by this process. */
int sc_try_lock(int fd);

#endif
