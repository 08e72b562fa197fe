/* Reads a TIFF's first page. */
#ifndef MEDIA_TIFF_READ_H
#define MEDIA_TIFF_READ_H

#include "media/still/input.h"

extern const struct still_reader still_tiff_reader;

#endif
