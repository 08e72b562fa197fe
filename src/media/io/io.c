#include "media/io/io.h"

#include <errno.h>
#include <poll.h>
#include <stdbool.h>
#include <unistd.h>

static bool may_retry(int fd, short readiness)
{
    if (errno != EAGAIN)
        return errno == EINTR;
    return poll(&(struct pollfd){.fd = fd, .events = readiness}, 1, -1) >= 0 || errno == EINTR;
}

ptrdiff_t io_read(int fd, void *bytes, size_t size)
{
    ssize_t count;
    do
        count = read(fd, bytes, size);
    while (count < 0 && may_retry(fd, POLLIN));
    return count;
}

int io_write_all(int fd, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(fd, (const char *)bytes + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (!may_retry(fd, POLLOUT))
            return -1;
    }
    return 0;
}
