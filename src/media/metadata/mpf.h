/* The Multi-Picture Format index, by which a JPEG lists the pictures that are appended to it. */
#ifndef MEDIA_METADATA_MPF_H
#define MEDIA_METADATA_MPF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Whether it lists any but the first and its previews. `index` starts with its TIFF header. */
bool mpf_lists_further_pictures(const uint8_t *index, size_t size);

#endif
