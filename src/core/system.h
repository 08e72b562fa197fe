/* What the library asks of the operating system. */
#ifndef SC_CORE_SYSTEM_H
#define SC_CORE_SYSTEM_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SC_ALIGN 64

/* Memory that starts on an SC_ALIGN boundary and is kept for reuse. Starts zeroed: {0}. */
struct sc_buffer {
    void *data;
    size_t size;
};

/* Makes room for `size` bytes and returns them, or NULL. Contents do not survive growth. */
void *sc_buffer_reserve(struct sc_buffer *buffer, size_t size);
void sc_buffer_free(struct sc_buffer *buffer);

/* Writes the path of a file that ships beside the library, or the program that it is part of.
 * Returns false if that cannot be found or does not fit. */
bool sc_path_beside_library(char *path, size_t size, const char *name);

int64_t sc_clock_ns(void);

/* Starts a thread on another CPU than the caller's. It must not end before this returns. */
bool sc_start_thread(pthread_t *thread, void *(*run)(void *), void *argument);

#endif
