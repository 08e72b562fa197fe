#include "cli/path.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

void path_drop_name(char *path)
{
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        path[--length] = '\0';
    path[path_name(path) - path] = '\0';
}

const char *path_extension(const char *path)
{
    const char *name = path_name(path);
    const char *dot = strrchr(name + strspn(name, "."), '.');
    return dot && dot[1] ? dot : name + strlen(name);
}

char *path_join(const char *folder, const char *name)
{
    const size_t size = strlen(folder) + strlen(name) + sizeof "/";
    char *path = malloc(size);
    if (path)
        snprintf(path, size, "%s%s%s", folder, *path_name(folder) ? "/" : "", name);
    return path;
}

char *path_confined(const char *path)
{
    char *confined = malloc(strlen(path) + 1);
    if (!confined)
        return NULL;
    size_t used = 0;
    for (size_t length; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        if (length == 1 && path[0] == '.') {
            used = 0;
        } else if (length == 2 && path[0] == '.' && path[1] == '.') {
            while (used && confined[--used] != '/')
                continue;
        } else {
            if (used)
                confined[used++] = '/';
            memcpy(confined + used, path, length);
            used += length;
        }
    }
    confined[used] = '\0';
    return confined;
}

bool path_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

int path_make_parents(const char *path)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", (int)(path_name(path) - path), path);
    if (!*folder || path_is_folder(folder))
        return 0;
    for (char *slash = strchr(folder + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        const int cause = mkdir(folder, 0777) ? errno : 0;
        if (cause && !path_is_folder(folder))
            return cause == EEXIST ? ENOTDIR : cause;
        *slash = '/';
    }
    return 0;
}

int path_check_parents(const char *path)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", (int)(path_name(path) - path), path);
    /* An existing folder need not be writable, since the outputs may go to its subfolders. */
    for (int needs = F_OK; access(*folder ? folder : ".", needs) != 0; needs = W_OK | X_OK) {
        if (errno != ENOENT || !*folder)
            return errno;
        path_drop_name(folder);
    }
    return 0;
}
