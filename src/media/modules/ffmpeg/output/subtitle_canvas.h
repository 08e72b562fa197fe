/* Bitmap subtitles lie on a canvas that players stretch over the picture. For a new shape the
 * canvas grows along one side, so that the bitmaps keep their pixels and their proportions. */
#ifndef MEDIA_FFMPEG_OUTPUT_SUBTITLE_CANVAS_H
#define MEDIA_FFMPEG_OUTPUT_SUBTITLE_CANVAS_H

#include <stddef.h>
#include <stdint.h>

struct subtitle_canvas {
    double old_shape, new_shape; /* of the picture as shown: its width over its height */
    int width, height;           /* as grown */
    int added_width, added_height;
};

/* Takes the size of the old canvas. */
void subtitle_canvas_grow(struct subtitle_canvas *canvas, int width, int height);

/* Moves a bitmap's corner, so that it stays centred, and at the top, the middle or the bottom. */
void subtitle_canvas_place(const struct subtitle_canvas *canvas, int *x, int *y);

/* Does both to a packet of Blu-ray subtitles, for which FFmpeg has no encoder. Any bytes are safe.
 */
void subtitle_canvas_rewrite_pgs(struct subtitle_canvas *canvas, uint8_t *packet, size_t size);

#endif
