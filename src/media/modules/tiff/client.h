/* libtiff's handles, on our own input and output, and with messages that are kept, not printed. */
#ifndef MEDIA_TIFF_CLIENT_H
#define MEDIA_TIFF_CLIENT_H

#include <tiffio.h>

#include "media/io/source.h"

struct tiff_message {
    char text[160]; /* the first error since it was emptied */
};

/* libtiff seeks back as it writes, and the output may be a pipe. */
struct tiff_memory {
    uint8_t *bytes; /* from malloc() */
    size_t size, capacity, position;
    bool exhausted;
};

/* Both borrow their arguments until TIFFClose(), and give NULL on failure. */
TIFF *tiff_open_input(struct input_cursor *cursor, struct tiff_message *error);
TIFF *tiff_open_memory(struct tiff_memory *memory, const char *mode, struct tiff_message *error);

bool tiff_memory_append(struct tiff_memory *memory, const void *bytes, size_t size);

#endif
