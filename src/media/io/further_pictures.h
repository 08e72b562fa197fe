/* Finds what follows a picture in its file: more pictures, as image2pipe and Netpbm's tools write
 * them, or a maker's trailer. Decoders stop after the first picture, and say nothing of the rest.
 */
#ifndef MEDIA_IO_FURTHER_PICTURES_H
#define MEDIA_IO_FURTHER_PICTURES_H

#include <stdint.h>

#include "media/format.h"

struct trailer {
    bool is_picture;
    unsigned left_out; /* of enum left_out, if it is anything else but padding */
};

/* For a regular file of that kind. Any bytes are safe. The gain and depth maps that a JPEG lists as
 * its own do not count. */
struct trailer trailer_of(enum format_id kind, int fd, int64_t size);

#endif
