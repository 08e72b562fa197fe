/* The crop that a container asks a player to make: MP4's clean aperture and Matroska's PixelCrop.
 * FFmpeg reads neither before 7.1. */
#ifndef MEDIA_FFMPEG_INPUT_APERTURE_H
#define MEDIA_FFMPEG_INPUT_APERTURE_H

#include "media/bytes.h"
#include "media/crop.h"
#include "media/modules/ffmpeg/ffmpeg.h"

struct aperture {
    struct pixel_rect shown;
    AVRational pixel_aspect; /* 0:1 unless the container gives it */
};

/* For frames of that size. Both return false unless the track has a crop that lies inside them. */
bool aperture_from_mp4(struct aperture *out, struct span file, uint32_t track_id, int width,
                       int height);
/* `video_index` counts only video tracks, from 0. */
bool aperture_from_matroska(struct aperture *out, struct span file, int video_index, int width,
                            int height);

#endif
