/* Takes paths apart, joins them, and makes their folders. */
#ifndef CLI_PATH_H
#define CLI_PATH_H

#include <stdbool.h>

const char *path_name(const char *path);

/* Cuts `path` down to its folder, which is empty for the current one. */
void path_drop_name(char *path);

/* The extension with its dot, or the empty end of `path`. A name's leading dots start none. */
const char *path_extension(const char *path);

/* Either part may be empty. The caller frees the result; NULL when out of memory. */
char *path_join(const char *folder, const char *name);

/* Returns the part of `path` after its last "/./", or all of it, without a leading slash, "." or
 * "..", so that it cannot leave a folder it is joined to. The caller frees it; NULL: no memory. */
char *path_confined(const char *path);

bool path_is_folder(const char *path);

/* Makes the folders of a path that is shorter than PATH_MAX. Returns 0 or an errno value. */
int path_make_parents(const char *path);

/* Foresees what path_make_parents() would return, and changes nothing. */
int path_check_parents(const char *path);

#endif
