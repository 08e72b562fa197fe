/* WebP photos. */
#ifndef MEDIA_WEBP_STILL_CODEC_H
#define MEDIA_WEBP_STILL_CODEC_H

#include "media/still.h"

extern const struct still_reader still_webp_reader;
extern const struct still_writer still_webp_writer;

#endif
