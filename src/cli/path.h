#ifndef CLI_PATH_H
#define CLI_PATH_H

#include <stdbool.h>

/* What follows the last slash. */
const char *path_name(const char *path);

/* The extension with its dot, or the empty end of `path`. A name's leading dot starts none. */
const char *path_extension(const char *path);

/* `folder`/the name of `file`, with `extension` (no dot) in place of its own unless that is NULL.
 * The caller frees the result; NULL when out of memory. */
char *path_in_folder(const char *folder, const char *file, const char *extension);

bool path_is_folder(const char *path);
/* A regular one, which unlike a pipe can be read twice. */
bool path_is_file(const char *path);

/* Like mkdir -p. Returns 0 or an errno value. */
int path_make_folders(const char *path);

#endif
