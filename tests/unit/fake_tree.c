#define _XOPEN_SOURCE 700 /* NOLINT: nftw */
#include "fake_tree.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "support.h"

char fake_root[PATH_MAX / 2];

int fake_tree_make(void **state)
{
    (void)state;
    const char *parent = getenv("TMPDIR");
    snprintf(fake_root, sizeof fake_root, "%s/seamcarve-XXXXXX", parent ? parent : "/tmp");
    return !mkdtemp(fake_root);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

int fake_tree_remove(void **state)
{
    (void)state;
    return nftw(fake_root, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

void fake_tree_put(const char *name, const char *text)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", fake_root, name);
    for (char *slash = path + strlen(fake_root); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}
