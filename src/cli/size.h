/* From the size a user asks for to pixels. These functions are pure. */
#ifndef CLI_SIZE_H
#define CLI_SIZE_H

#include <stdbool.h>
#include <stdint.h>

#include "media/media.h"

enum length_unit { LENGTH_UNCHANGED, LENGTH_PIXELS, LENGTH_PERCENT };

struct length {
    enum length_unit unit;
    int64_t value; /* pixels, or millionths of a per cent */
};

/* A display aspect in millionths; both are 0 when none was given. */
struct aspect {
    int64_t across, down;
};

struct size_request {
    struct length width, height;
    struct aspect aspect; /* excludes the lengths */
};

struct size {
    int64_t width, height;
};

/* "1280", "66%" or "66.67%". */
bool size_parse_length(const char *text, struct length *out);

/* "16:9" or "2.39:1". */
bool size_parse_aspect(const char *text, struct aspect *out);

/* "2000000", "50M" or "1.5G"; at least 1. */
bool size_parse_count(const char *text, int64_t *out);

/* With `even`, a side that is worked out is even, which every video encoder can store.
 * Both sides of the result are at least 1, and may exceed the source's. */
struct size size_resolve(const struct size_request *request, const struct media_info *source,
                         bool even);

#endif
