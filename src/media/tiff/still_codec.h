/* TIFF photos and scans. */
#ifndef MEDIA_TIFF_STILL_CODEC_H
#define MEDIA_TIFF_STILL_CODEC_H

#include "media/still.h"

extern const struct still_reader still_tiff_reader;
extern const struct still_writer still_tiff_writer;

#endif
