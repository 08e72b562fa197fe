/* Since iOS 18 a HEIC has a `tmap` item: the photo with its gain map applied. Metadata, thumbnail
 * and alpha refer to both it and the photo, and libheif before 1.18.2 refuses any reference that
 * has two targets. */
#ifndef MEDIA_HEIF_TONE_MAP_H
#define MEDIA_HEIF_TONE_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Removes all references to and from such an item from the content of a `meta` box. It keeps its
 * size, so that offsets stay true. Gives whether there is such an item. */
bool tone_map_detach(uint8_t *meta, size_t size);

#endif
