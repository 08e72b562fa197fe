#define _GNU_SOURCE

#include "media/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int platform_executable_path(char *path, size_t size)
{
    const ssize_t length = readlink("/proc/self/exe", path, size);
    if (length < 0)
        return -1;
    if ((size_t)length == size) {
        errno = ENAMETOOLONG;
        return -1;
    }
    path[length] = '\0';
    return 0;
}

int platform_rename_exclusive(const char *from, const char *to)
{
    if (!renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE))
        return 0;
    if (errno != EINVAL && errno != ENOSYS)
        return -1;

    /* NFS lacks the flag, but a hard link is as exclusive. */
    if (!link(from, to)) {
        unlink(from);
        return 0;
    }
    if (errno == EEXIST)
        return -1;

    /* Some FUSE file systems have neither. Claiming the name first still replaces nothing. */
    const int claim = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (claim < 0)
        return -1;
    close(claim);
    if (!rename(from, to))
        return 0;
    const int cause = errno;
    unlink(to);
    errno = cause;
    return -1;
}

int platform_try_lock(int fd)
{
    /* A byte that no file reaches: on SMB a lock bars other descriptors from its range. */
    const struct flock lock = {.l_type = F_WRLCK, .l_start = (off_t)1 << 62, .l_len = 1};
    if (!fcntl(fd, F_OFD_SETLK, &lock))
        return 0;
    if (errno == EACCES)
        errno = EAGAIN;
    return -1;
}
