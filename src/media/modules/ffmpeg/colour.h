/* What the samples of a video's frames mean. */
#ifndef MEDIA_FFMPEG_COLOUR_H
#define MEDIA_FFMPEG_COLOUR_H

#include "media/metadata/colour_space.h"
#include "media/modules/ffmpeg/coding.h"

/* Absent for colours that players show as sRGB. */
struct cicp cicp_unless_srgb(const struct video_coding *coding);

/* It borrows the coding's profile. */
struct colour_space colour_space_of_frames(const struct video_coding *coding,
                                           const struct frame_layout *layout);

#endif
