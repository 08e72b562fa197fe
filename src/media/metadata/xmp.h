/* XMP packets. */
#ifndef MEDIA_METADATA_XMP_H
#define MEDIA_METADATA_XMP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Removes, in place, the properties that describe the old pixels or what was stored beside them.
 * Gives the new size, which is 0 for a packet too malformed to be sure of. */
size_t xmp_remove_stale(uint8_t *packet, size_t size, bool private_too);

#endif
