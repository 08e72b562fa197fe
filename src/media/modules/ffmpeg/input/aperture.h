/* The crop that a container asks a player to make: MP4's clean aperture and Matroska's PixelCrop.
 * FFmpeg reads neither before 7.1. */
#ifndef MEDIA_FFMPEG_INPUT_APERTURE_H
#define MEDIA_FFMPEG_INPUT_APERTURE_H

#include "media/crop.h"
#include "media/modules/ffmpeg/ffmpeg.h"

/* A file, or else what is known of the start of a pipe. */
struct container_bytes {
    int fd; /* negative: use `head` */
    const uint8_t *head;
    int64_t size;
};

struct aperture {
    struct pixel_rect shown;
    AVRational pixel_aspect; /* 0:1 unless the container gives it */
};

/* For frames of that size. Both return false unless the track has a crop that lies inside them. */
bool aperture_from_mp4(struct aperture *out, struct container_bytes file, uint32_t track_id,
                       int width, int height);
/* `video_index` counts only video tracks, from 0. */
bool aperture_from_matroska(struct aperture *out, struct container_bytes file, int video_index,
                            int width, int height);

#endif
