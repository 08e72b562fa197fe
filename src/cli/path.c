#include "cli/path.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path)
{
    const char *name = path_name(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name && dot[1] ? dot : name + strlen(name);
}

char *path_in_folder(const char *folder, const char *file, const char *extension)
{
    const char *name = path_name(file);
    const char *separator = *path_name(folder) ? "/" : "";
    const size_t kept = extension ? (size_t)(path_extension(name) - name) : strlen(name);
    const char *dot = extension ? "." : "";
    if (!extension)
        extension = "";

    const size_t size = strlen(folder) + kept + strlen(extension) + sizeof "/.";
    char *path = malloc(size);
    if (path)
        snprintf(path, size, "%s%s%.*s%s%s", folder, separator, (int)kept, name, dot, extension);
    return path;
}

bool path_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool path_is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static int make_folder(const char *path)
{
    if (mkdir(path, 0777) == 0)
        return 0;
    const int cause = errno == EEXIST ? ENOTDIR : errno;
    return path_is_folder(path) ? 0 : cause;
}

int path_make_folders(const char *path)
{
    char *prefix = strdup(path);
    if (!prefix)
        return ENOMEM;
    int cause = 0;
    for (char *slash = strchr(prefix + 1, '/'); slash && !cause; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        cause = make_folder(prefix);
        *slash = '/';
    }
    free(prefix);
    return cause ? cause : make_folder(path);
}
