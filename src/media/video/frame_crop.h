/* Cuts a rectangle out of a frame, at any offset. */
#ifndef MEDIA_VIDEO_FRAME_CROP_H
#define MEDIA_VIDEO_FRAME_CROP_H

#include "media/crop.h"
#include "media/video/pixel_format.h"

/* Takes `frame`, and gives NULL when out of memory. Pixels are copied only where the rectangle
 * begins inside a sample of chroma, which is then interpolated so as to stay with its luma. */
AVFrame *frame_crop(AVFrame *frame, const struct frame_layout *layout, struct pixel_rect rect);

#endif
