/* Recognises the raw files of cameras, most of which pass for a TIFF of their thumbnail. */
#ifndef MEDIA_IO_CAMERA_RAW_H
#define MEDIA_IO_CAMERA_RAW_H

#include <stddef.h>
#include <stdint.h>

/* The name of the format, such as "DNG"; NULL for any other file. `fd` is read only if `head`, the
 * start of the file, is that of a TIFF. */
const char *camera_raw_name(const uint8_t *head, size_t size, int fd);

#endif
