/* Crops, turns and letterboxes frames of a format that can be carved. These return 0 or an
 * AVERROR, and may replace *frame, which the caller frees after a failure too. */
#ifndef MEDIA_FFMPEG_INPUT_GEOMETRY_H
#define MEDIA_FFMPEG_INPUT_GEOMETRY_H

#include "media/crop.h"
#include "media/metadata/orientation.h"
#include "media/modules/ffmpeg/scaler.h"

/* Both update the size in `layout`. */
int frame_crop(AVFrame **frame, struct frame_layout *layout, struct pixel_rect rect);
int frame_turn(AVFrame **frame, struct frame_layout *layout, struct orientation orientation);

/* Where a picture that is `shape` times as wide as it is high, in pixels of `canvas`, fits it. */
struct pixel_rect letterbox_place(const struct frame_layout *canvas, double shape);

/* Gives a frame of the layout `canvas`, which is black around `place`. */
int letterbox_fit(struct scaler *scaler, AVFrame **frame, const struct frame_layout *from,
                  const struct frame_layout *canvas, struct pixel_rect place);

#endif
