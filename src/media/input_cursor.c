#include "media/input_cursor.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

ptrdiff_t input_cursor_read(struct input_cursor *cursor, void *bytes, size_t size)
{
    const struct source *source = cursor->source;
    uint8_t *out = bytes;
    size_t done = 0;
    while (done < size && cursor->position >= 0 && cursor->position < source->size) {
        const ssize_t count = pread(source->fd, out + done, size - done, cursor->position);
        if (count < 0 && errno == EINTR)
            continue;
        if (count <= 0)
            return fail_input_errno(source->reporter, "cannot read", count ? errno : EIO);
        done += (size_t)count;
        cursor->position += count;
    }
    if (done == size)
        return (ptrdiff_t)size;
    cursor->overran = true;
    if (!cursor->pads)
        return (ptrdiff_t)done;
    memset(out + done, 0, size - done);
    return (ptrdiff_t)size;
}
