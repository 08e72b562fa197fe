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

static unsigned white_of(const sc_picture *picture, int plane)
{
    if (picture->colour == SC_YCBCR && plane)
        return 1u << (picture->depth - 1);
    return picture->flags & SC_LIMITED_RANGE ? 235u << (picture->depth - 8)
                                             : (1u << picture->depth) - 1;
}

/* Over the pixels that share the sample at (x, y) of `plane`. */
static unsigned least_alpha(const sc_picture *picture, int plane, int x, int y)
{
    const int shift_x = plane ? picture->chroma_shift_x : 0;
    const int shift_y = plane ? picture->chroma_shift_y : 0;
    unsigned least = (1u << picture->depth) - 1;
    for (int row = y << shift_y; row < (y + 1) << shift_y && row < picture->height; row++) {
        for (int at = x << shift_x; at < (x + 1) << shift_x && at < picture->width; at++) {
            const unsigned alpha = sample_at(picture, ALPHA_PLANE, at, row);
            least = alpha < least ? alpha : least;
        }
    }
    return least;
}

bool alpha_flatten_on_white(sc_picture *picture)
{
    const unsigned opaque = (1u << picture->depth) - 1;
    bool transparent = false;
    for (int plane = 0; plane < ALPHA_PLANE; plane++) {
        const unsigned white = white_of(picture, plane);
        const struct sc_plane samples = sc_picture_plane(picture, plane);
        for (int y = 0; y < samples.height; y++) {
            for (int x = 0; x < samples.width; x++) {
                const unsigned alpha = least_alpha(picture, plane, x, y);
                if (alpha == opaque)
                    continue;
                const unsigned colour = sample_at(picture, plane, x, y);
                set_sample(picture, plane, x, y,
                           (colour * alpha + white * (opaque - alpha) + opaque / 2) / opaque);
                transparent = true;
            }
        }
        if (!transparent)
            break;
    }
    return transparent;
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
