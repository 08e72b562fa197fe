/* The hidden file in which an output is written. Its name follows from the output's, and its writer
 * holds a lock on it, so one that a killed process left is found and known to be abandoned. */
#ifndef MEDIA_TEMPORARY_H
#define MEDIA_TEMPORARY_H

#include <limits.h>
#include <stdbool.h>

/* Creates one beside `output`, in place of any abandoned one. Returns a descriptor, which must stay
 * open until `path` is renamed or unlinked, or -1 with errno set. */
int temporary_create(char path[PATH_MAX], const char *output);

/* Removes what a killed writer of `output` left. */
void temporary_remove_abandoned(const char *output);

/* Whether a file's name, without its folder, is that of one. */
bool temporary_has_name(const char *name);

#endif
