/* Reads WebP photos. */
#ifndef MEDIA_WEBP_READ_H
#define MEDIA_WEBP_READ_H

#include "media/still/input.h"

extern const struct still_reader still_webp_reader;

/* Takes the profile, EXIF and XMP of a still or an animation. False when out of memory. */
bool webp_read_metadata(struct still_metadata *metadata, const uint8_t *file, size_t size);

#endif
