#include "media/modules/ffmpeg/output/alpha.h"

#include "core/picture.h"
#include "media/convert.h"

enum { ALPHA_PLANE = 3 };

static unsigned sample_at(const sc_picture *picture, int plane, int x, int y)
{
    return sample_get(sc_picture_row(picture, plane, y), picture->depth, x);
}

static void set_sample(sc_picture *picture, int plane, int x, int y, unsigned value)
{
    sample_set(sc_picture_row(picture, plane, y), picture->depth, x, value);
}

static void borrow_colour(sc_picture *picture, int x, int y)
{
    for (int row = y ? y - 1 : 0; row <= y + 1 && row < picture->height; row++) {
        for (int at = x ? x - 1 : 0; at <= x + 1 && at < picture->width; at++) {
            if (!sample_at(picture, ALPHA_PLANE, at, row))
                continue;
            for (int plane = 0; plane < ALPHA_PLANE; plane++)
                set_sample(picture, plane, x, y, sample_at(picture, plane, at, row));
            return;
        }
    }
}

void alpha_extend_edges(sc_picture *picture)
{
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++)
            if (!sample_at(picture, ALPHA_PLANE, x, y))
                borrow_colour(picture, x, y);
}
