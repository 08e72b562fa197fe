/* libtiff's handles, on our own input and output, and with messages that are kept, not printed. */
#ifndef MEDIA_TIFF_CLIENT_H
#define MEDIA_TIFF_CLIENT_H

#include <tiffio.h>

#include "media/io/source.h"

/* Starts zeroed, and must not move while it is open. */
struct tiff_file {
    TIFF *tiff;
    struct input_cursor cursor; /* an output has a position, but no source */
    char error[160];            /* the first since it was emptied */
    /* An output grows in memory, since libtiff seeks back and the destination may be a pipe. */
    struct blob output;
    size_t capacity;
    bool exhausted;
};

/* Opens `source`, or an output if that is NULL, in one of TIFFOpen()'s modes. NULL on failure. */
TIFF *tiff_open(struct tiff_file *file, const struct source *source, const char *mode);
/* Accepts a file that is not open. The output is left for the caller to clear. */
void tiff_close(struct tiff_file *file);

bool tiff_append(struct tiff_file *file, const void *bytes, size_t size);

#endif
