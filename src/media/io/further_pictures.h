/* Finds pictures that were put one after another in a file or a pipe, as image2pipe and Netpbm's
 * tools write them. Decoders stop after the first, and say nothing of the rest. */
#ifndef MEDIA_IO_FURTHER_PICTURES_H
#define MEDIA_IO_FURTHER_PICTURES_H

#include <stdint.h>

#include "media/format.h"

/* Where a second picture begins in a regular file of that kind, or 0. Any bytes are safe. The
 * gain and depth maps that a JPEG lists as its own do not count. */
int64_t further_picture_offset(enum format_id kind, int fd);

#endif
