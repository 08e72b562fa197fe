/* Brings frames of any size and shape to one layout, without stretching them. */
#ifndef MEDIA_FFMPEG_INPUT_LETTERBOX_H
#define MEDIA_FFMPEG_INPUT_LETTERBOX_H

#include "media/crop.h"
#include "media/modules/ffmpeg/scaler.h"

/* Where a picture that is `shape` times as wide as it is high, in pixels of `canvas`, fits it. */
struct pixel_rect letterbox_place(const struct frame_layout *canvas, double shape);

/* Replaces *frame with one of the layout `canvas`, which is black around `place`. Returns 0 or an
 * AVERROR. */
int letterbox_fit(struct scaler *scaler, AVFrame **frame, const struct frame_layout *from,
                  const struct frame_layout *canvas, struct pixel_rect place);

#endif
