/* What --strip-private drops, among properties that go by name. */
#ifndef MEDIA_METADATA_PRIVATE_H
#define MEDIA_METADATA_PRIVATE_H

#include <stdbool.h>
#include <stddef.h>

/* Whether an XMP property, a PNG keyword or a video's tag tells a place, a serial number or an
 * owner. It goes by the words in the name, since every maker has names of its own. */
bool name_is_private(const char *name, size_t length);

#endif
