/* read() and write() that go on after a signal, and wait on a pipe that was left non-blocking. */
#ifndef MEDIA_IO_IO_H
#define MEDIA_IO_IO_H

#include <stddef.h>

ptrdiff_t io_read(int fd, void *bytes, size_t size);

/* Returns 0, or -1 with errno set. */
int io_write_all(int fd, const void *bytes, size_t size);

#endif
