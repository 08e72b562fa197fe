/* Reads a file of saved seam maps, one for each frame. Failures blame it. */
#ifndef MEDIA_IO_MAP_FILE_H
#define MEDIA_IO_MAP_FILE_H

#include "media/io/source.h"
#include "media/metadata/metadata.h"

/* It points into itself, so it must not be moved. */
struct map_file {
    struct reporter reporter;
    struct source source;
    int width, height; /* of the picture that is carved */
    int64_t count;
    int64_t offset; /* of the next map */
};

/* Checks that all the maps are there, and are for pictures of the input's size; their content is
 * for the library to check. map_file_close() is due after a failure too. */
int map_file_open(struct map_file *file, const char *path, const struct media_info *input,
                  struct report_channel *channel);
void map_file_close(struct map_file *file);

/* Gives the next map, for the caller to clear, after a failure too. Fails past the last. */
int map_file_read(struct map_file *file, struct blob *map);

#endif
