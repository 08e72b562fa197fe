/* The still formats that FFmpeg codes. Its JPEG reader is for what libjpeg refuses. */
#ifndef MEDIA_VIDEO_STILL_CODEC_H
#define MEDIA_VIDEO_STILL_CODEC_H

#include "media/still.h"

extern const struct still_reader still_gif_reader, still_bmp_reader, still_pnm_reader,
    still_rare_jpeg_reader;
extern const struct still_writer still_gif_writer, still_bmp_writer, still_pnm_writer;

#endif
