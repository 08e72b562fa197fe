/* The walks to the end of a picture, which find another behind it. */
#define _GNU_SOURCE /* memfd_create */

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "media/io/further_pictures.h"
#include "media/io/io.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const int fd = memfd_create("input", 0);
    if (fd < 0 || io_write_all(fd, bytes, size))
        abort();
    for (int kind = 0; kind < FORMAT_COUNT; kind++) {
        const unsigned trailer = trailer_of((enum format_id)kind, span_of_file(fd, (int64_t)size));
        if (trailer & (trailer - 1) || (trailer && !size))
            abort();
    }
    close(fd);
    return 0;
}
