/* What planning needs to know of a file. Links are followed. */
#ifndef CLI_BATCH_FILE_FACTS_H
#define CLI_BATCH_FILE_FACTS_H

#include <stdbool.h>
#include <sys/stat.h>

enum file_kind { FILE_ABSENT, FILE_REGULAR, FILE_FOLDER, FILE_SPECIAL };

struct file_facts {
    enum file_kind kind; /* the other fields are zero for an absent file */
    dev_t device;
    ino_t inode;
    off_t size;
    struct timespec modified, changed; /* st_mtime and st_ctime */
};

/* "-" gives FILE_SPECIAL. For an absent file, errno says why. */
struct file_facts file_facts_of(const char *path);

/* Orders by identity, as for qsort(). */
int file_compare(const struct file_facts *a, const struct file_facts *b);

/* An absent file is not the same as any. */
bool file_is_same(const struct file_facts *a, const struct file_facts *b);

/* Whether writing `output` destroys `input`, which may be "-". Hard links do not count. */
bool file_would_replace(const char *output, const char *input);

#endif
