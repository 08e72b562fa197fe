/* The formats that can be written. */
#ifndef MEDIA_FORMAT_H
#define MEDIA_FORMAT_H

#include "media/media.h"

enum format_id {
    FORMAT_JPEG,
    FORMAT_PNG,
    FORMAT_WEBP,
    FORMAT_AVIF,
    FORMAT_HEIC,
    FORMAT_GIF,
    FORMAT_TIFF,
    FORMAT_BMP,
    FORMAT_PNM,
    FORMAT_MP4,
    FORMAT_MKV,
    FORMAT_MOV,
    FORMAT_WEBM,
    FORMAT_Y4M,
    FORMAT_NUT,
    FORMAT_NULL, /* takes photos and video alike, and writes nothing */
    FORMAT_COUNT,
};

struct format {
    struct media_format public; /* first, so that format_of() is a cast */
    enum format_id id;
    const char *still_module; /* the module that has its still codec; NULL if built in */
};

const struct media_format *format_by_id(enum format_id id);

static inline const struct format *format_of(const struct media_format *format)
{
    return (const struct format *)format;
}

#endif
