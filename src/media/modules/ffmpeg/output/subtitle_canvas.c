#include "media/modules/ffmpeg/output/subtitle_canvas.h"

#include <libavutil/common.h>
#include <libavutil/intreadwrite.h>

enum { MAX_SIDE = 4094 }; /* DVD's coordinates have 12 bits */

static int added_to(int side, double factor)
{
    return FFMAX((int)lround(FFMIN(side * factor, MAX_SIDE)) - side, 0) & ~1;
}

void subtitle_canvas_grow(struct subtitle_canvas *canvas, int width, int height)
{
    canvas->added_width = added_to(width, canvas->new_shape / canvas->old_shape);
    canvas->added_height = added_to(height, canvas->old_shape / canvas->new_shape);
    canvas->width = width + canvas->added_width;
    canvas->height = height + canvas->added_height;
}

void subtitle_canvas_place(const struct subtitle_canvas *canvas, int *x, int *y)
{
    const int third = av_clip(*y * 3 / FFMAX(canvas->height - canvas->added_height, 1), 0, 2);
    *x += canvas->added_width / 2;
    *y += canvas->added_height * third / 2;
}

static void place_pgs_corner(const struct subtitle_canvas *canvas, uint8_t *corner)
{
    int x = AV_RB16(corner), y = AV_RB16(corner + 2);
    subtitle_canvas_place(canvas, &x, &y);
    AV_WB16(corner, x);
    AV_WB16(corner + 2, y);
}

static void rewrite_composition(struct subtitle_canvas *canvas, uint8_t *segment, size_t size)
{
    enum { HEAD = 11, OBJECT = 8, FLAGS = 3, CORNER = 4, IS_CROPPED = 0x80, CROP = 8 };
    if (size < HEAD || !AV_RB16(segment) || !AV_RB16(segment + 2))
        return;
    /* The canvas has square pixels, and keeps its shape over a film whose bars were cut off. */
    canvas->old_shape = (double)AV_RB16(segment) / AV_RB16(segment + 2);
    subtitle_canvas_grow(canvas, AV_RB16(segment), AV_RB16(segment + 2));
    AV_WB16(segment, canvas->width);
    AV_WB16(segment + 2, canvas->height);
    for (size_t at = HEAD; at + OBJECT <= size;
         at += segment[at + FLAGS] & IS_CROPPED ? OBJECT + CROP : OBJECT)
        place_pgs_corner(canvas, segment + at + CORNER);
}

void subtitle_canvas_rewrite_pgs(struct subtitle_canvas *canvas, uint8_t *packet, size_t size)
{
    enum { HEAD = 3, COMPOSITION = 0x16, WINDOWS = 0x17, WINDOW = 9 };
    for (size_t at = 0, length; at + HEAD <= size; at += HEAD + length) {
        uint8_t *segment = packet + at + HEAD;
        length = FFMIN(AV_RB16(packet + at + 1), size - at - HEAD);
        if (packet[at] == COMPOSITION)
            rewrite_composition(canvas, segment, length);
        /* A count comes first, and each window starts with its number. */
        for (size_t window = 1; packet[at] == WINDOWS && window + WINDOW <= length;
             window += WINDOW)
            place_pgs_corner(canvas, segment + window + 1);
    }
}
