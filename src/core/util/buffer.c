#include "core/util/buffer.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "core/util/common.h"

/* Large buffers use huge pages, since 4 KiB page faults cost a tenth of a photo's time. The
 * exception is AddressSanitizer, which sees overruns only in memory from malloc. */
#ifdef __SANITIZE_ADDRESS__
#define SMALLEST_MAPPING SIZE_MAX
#else
#define SMALLEST_MAPPING (SC_HUGE_PAGE / 2)
#endif

void *sc_buffer_reserve(struct sc_buffer *buffer, size_t size)
{
    if (buffer->data && size <= buffer->size)
        return buffer->data;
    sc_buffer_free(buffer);
    if (size > SIZE_MAX / 2)
        return NULL;
    if (size >= SMALLEST_MAPPING) {
        /* A short tail stays in small pages, so that little memory is wasted. */
        size = sc_round_up(size, size % SC_HUGE_PAGE > SC_HUGE_PAGE / 4 ? SC_HUGE_PAGE
                                                                        : SC_HUGE_PAGE / 32);
        buffer->data = sc_alloc_huge_pages(size);
    } else if (posix_memalign(&buffer->data, SC_ALIGN, size ? size : 1)) {
        buffer->data = NULL;
    }
    buffer->size = buffer->data ? size : 0;
    return buffer->data;
}

void sc_buffer_free(struct sc_buffer *buffer)
{
    if (buffer->size >= SMALLEST_MAPPING)
        munmap(buffer->data, buffer->size);
    else
        free(buffer->data);
    *buffer = (struct sc_buffer){0};
}
