#include "media/resemblance.h"

#include <fcntl.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "media/io.h"
#include "media/sniff.h"
#include "media/source.h"

bool media_is_named_like_media(const char *name)
{
    /* Not ts and mts, which TypeScript has too. */
    static const char *const only_read[] = {"3g2",  "3gp", "asf", "avi", "dv", "flv", "ivf", "m2ts",
                                            "mpeg", "mpg", "mxf", "ogv", "rm", "vob", "wmv"};
    const char *dot = strrchr(name, '.');
    /* On a foreign disk, macOS keeps the attributes of NAME in ._NAME. */
    if (!dot || dot == name || strncmp(name, "._", 2) == 0)
        return false;
    for (size_t i = 0; i < sizeof only_read / sizeof *only_read; i++)
        if (strcasecmp(dot + 1, only_read[i]) == 0)
            return true;
    return media_format_by_path(name) != NULL;
}

bool media_starts_like_picture(const char *path)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    uint8_t head[SOURCE_HEAD_BYTES];
    const ptrdiff_t size = io_read(fd, head, sizeof head);
    close(fd);
    return size > 0 && sniff_kind(head, (size_t)size) != FORMAT_NULL;
}
