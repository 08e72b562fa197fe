/* Reads GIF, BMP and PNM photos, and the JPEGs that libjpeg refuses. */
#ifndef MEDIA_FFMPEG_STILL_READ_H
#define MEDIA_FFMPEG_STILL_READ_H

#include "media/still/input.h"

extern const struct still_reader still_ffmpeg_reader;

#endif
