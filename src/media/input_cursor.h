/* A position in a regular file, for libraries that read and seek through callbacks. */
#ifndef MEDIA_INPUT_CURSOR_H
#define MEDIA_INPUT_CURSOR_H

#include "media/source.h"

struct input_cursor {
    const struct source *source;
    int64_t position;
    bool pads;    /* what lies past the end reads as zeros, so that what precedes it is decoded */
    bool overran; /* something past the end was asked for */
};

/* The count of bytes read, which is short only at the end, or -1 with the failure reported. */
ptrdiff_t input_cursor_read(struct input_cursor *cursor, void *bytes, size_t size);

#endif
