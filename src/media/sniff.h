/* Recognises still formats by their first bytes. All else is left to the video module. */
#ifndef MEDIA_SNIFF_H
#define MEDIA_SNIFF_H

#include <stddef.h>
#include <stdint.h>

#define SNIFF_BYTES 16

struct still_kind {
    const char *name;
    const struct still_reader *reader; /* NULL: recognised, but cannot be read */
};

/* NULL when `head` does not start a still picture. */
const struct still_kind *sniff_still(const uint8_t *head, size_t size);

#endif
