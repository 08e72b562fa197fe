/* A file that appears under its name whole or not at all, or else a stream, such as standard
 * output or a named pipe, which takes bytes as they come. Failures blame the output. */
#ifndef MEDIA_IO_OUTPUT_FILE_H
#define MEDIA_IO_OUTPUT_FILE_H

#include "media/reporter.h"

struct output_file;

/* Creates a temporary file beside `path`. On success the caller ends *out with
 * output_file_commit() or output_file_discard(). */
int output_file_create(struct output_file **out, const char *path, bool overwrite,
                       struct reporter *reporter);

int output_file_write(struct output_file *file, const void *bytes, size_t size);

/* A stream cannot seek, and has no temporary path. */
bool output_file_is_stream(const struct output_file *file);

/* For writers that must open the file themselves. They close it before the commit. */
const char *output_file_temporary_path(const struct output_file *file);

/* Gives the file its time and its name. Releases `file` whether or not that works. */
int output_file_commit(struct output_file *file, const struct media_output *output);

/* Accepts NULL. */
void output_file_discard(struct output_file *file);

/* Unlinks every unfinished output. Safe in a signal handler, which should then end the process. */
void output_files_discard_unfinished(void);

#endif
