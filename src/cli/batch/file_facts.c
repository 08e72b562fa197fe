#include "cli/batch/file_facts.h"

#include <unistd.h>

#include "media/io/links.h"
#include "media/types.h"
#include "platform/platform.h"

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
        .size = status.st_size,
        .modified = sc_modified_time(&status),
        .changed = sc_changed_time(&status),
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

bool file_would_replace(const char *output, const char *input)
{
    const bool is_standard = media_is_standard_stream(input);
    struct stat old, read;
    if (media_is_standard_stream(output) || stat(output, &old) || !S_ISREG(old.st_mode) ||
        (is_standard ? fstat(STDIN_FILENO, &read) : stat(input, &read)))
        return false;
    return old.st_dev == read.st_dev && old.st_ino == read.st_ino &&
           (is_standard || old.st_nlink == 1 || links_lead_to_one_entry(output, input));
}
