/* libheif's state, which belongs to the whole process. */
#ifndef MEDIA_HEIF_LIBRARY_H
#define MEDIA_HEIF_LIBRARY_H

#include <libheif/heif.h>

/* heif_context_alloc(), once the codecs are loaded. Any thread. */
struct heif_context *library_new_context(void);

#endif
