/* Large buffers, and through platform.h the clock and threads. */
#ifndef SC_CORE_UTIL_BUFFER_H
#define SC_CORE_UTIL_BUFFER_H

#include "platform/platform.h"

#define SC_ALIGN 64

/* Memory that starts on an SC_ALIGN boundary and is kept for reuse. Starts zeroed: {0}. */
struct sc_buffer {
    void *data;
    size_t size;
};

/* Makes room for `size` bytes and returns them, or NULL. Contents do not survive growth. */
void *sc_buffer_reserve(struct sc_buffer *buffer, size_t size);
void sc_buffer_free(struct sc_buffer *buffer);

#endif
