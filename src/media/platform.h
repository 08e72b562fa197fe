/* The few calls that POSIX lacks. Both return 0, or -1 with errno set. */
#ifndef MEDIA_PLATFORM_H
#define MEDIA_PLATFORM_H

#include <stddef.h>

/* The absolute path of the running program, with links resolved. */
int platform_executable_path(char *path, size_t size);

/* Like rename(), but fails with EEXIST rather than replace anything. */
int platform_rename_exclusive(const char *from, const char *to);

#endif
