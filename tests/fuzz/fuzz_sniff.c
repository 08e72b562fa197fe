/* Recognition by content, and the walks that tell an animation from a still and a camera raw
 * file from a TIFF. */
#define _GNU_SOURCE /* memfd_create */

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "media/io/camera_raw.h"
#include "media/io/io.h"
#include "media/io/sniff.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const int fd = memfd_create("input", 0);
    if (fd < 0 || io_write_all(fd, data, size))
        abort();
    const enum format_id kind = sniff_kind(data, size);
    if (!format_by_id(kind)->photo)
        abort();
    if (sniff_is_animation(kind, span_of_file(fd, (int64_t)size)) && !format_by_id(kind)->video)
        abort();
    if (camera_raw_name(data, size, fd) && kind != FORMAT_TIFF && kind != FORMAT_NULL)
        abort();
    sniff_needs_seeking(data, size);
    close(fd);
    return 0;
}
