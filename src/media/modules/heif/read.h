/* Reads AVIF and HEIC photos, which differ only in the codec inside. */
#ifndef MEDIA_HEIF_READ_H
#define MEDIA_HEIF_READ_H

#include <libheif/heif.h>

#include "media/still/input.h"

extern const struct still_reader still_heif_reader;

/* heif_context_alloc(), after loading the codecs on the first call. For the writer too. */
struct heif_context *libheif_new_context(void);

#endif
