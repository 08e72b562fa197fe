#include "cli/batch/file_facts.h"

#include "media/types.h"

struct file_facts file_facts_of(const char *path)
{
    if (media_is_standard_stream(path))
        return (struct file_facts){.kind = FILE_SPECIAL};
    struct stat status;
    if (stat(path, &status) != 0)
        return (struct file_facts){.kind = FILE_ABSENT};
    return (struct file_facts){
        .kind = S_ISREG(status.st_mode)   ? FILE_REGULAR
                : S_ISDIR(status.st_mode) ? FILE_FOLDER
                                          : FILE_SPECIAL,
        .device = status.st_dev,
        .inode = status.st_ino,
        .modified = status.st_mtim,
        .changed = status.st_ctim,
    };
}

int file_compare(const struct file_facts *a, const struct file_facts *b)
{
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->inode > b->inode) - (a->inode < b->inode);
}

bool file_is_same(const struct file_facts *a, const struct file_facts *b)
{
    return a->kind != FILE_ABSENT && a->kind == b->kind && file_compare(a, b) == 0;
}

bool file_is_older(const struct file_facts *a, const struct file_facts *b)
{
    if (a->modified.tv_sec != b->modified.tv_sec)
        return a->modified.tv_sec < b->modified.tv_sec;
    return a->modified.tv_nsec < b->modified.tv_nsec;
}
