/* Reads WebP photos. */
#ifndef MEDIA_WEBP_READ_H
#define MEDIA_WEBP_READ_H

#include "media/still/input.h"

extern const struct still_reader still_webp_reader;

#endif
