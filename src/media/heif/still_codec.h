/* AVIF and HEIC photos, which differ only in the codec inside. */
#ifndef MEDIA_HEIF_STILL_CODEC_H
#define MEDIA_HEIF_STILL_CODEC_H

#include "media/still.h"

extern const struct still_reader still_avif_reader, still_heic_reader;
extern const struct still_writer still_heif_writer;

#endif
