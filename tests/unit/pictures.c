#include "pictures.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int random_below(uint64_t *seed, int limit)
{
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return (int)((*seed >> 32) * (uint64_t)limit >> 32);
}

int random_between(uint64_t *seed, int low, int high)
{
    return low + random_below(seed, high - low + 1);
}

void random_bytes(uint64_t *seed, void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ((uint8_t *)bytes)[i] = (uint8_t)random_below(seed, 256);
}

static void *sample_address(const sc_picture *picture, int channel, int x, int y)
{
    struct sc_plane plane = sc_picture_channel(picture, channel);
    return sc_plane_row(&plane, y) + (ptrdiff_t)x * plane.pixel_size;
}

unsigned get_sample(const sc_picture *picture, int channel, int x, int y)
{
    return sc_sample_at(sample_address(picture, channel, x, y), picture->depth > 8);
}

void set_sample(const sc_picture *picture, int channel, int x, int y, unsigned value)
{
    sc_set_sample_at(sample_address(picture, channel, x, y), value, picture->depth > 8);
}

sc_picture grey_shape(int width, int height)
{
    return (sc_picture){.width = width, .height = height, .colour = SC_GREY, .depth = 8};
}

sc_picture random_shape(uint64_t *seed, int width, int height)
{
    static const int depths[] = {8, 8, 10, 16};
    sc_picture shape = grey_shape(width, height);
    shape.colour = (enum sc_colour)sc_min(random_below(seed, 4), SC_YCBCR);
    shape.depth = depths[random_below(seed, 4)];
    shape.flags = random_below(seed, 3) ? 0 : SC_ALPHA;
    if (shape.colour == SC_YCBCR && random_below(seed, 5)) {
        shape.chroma_shift_x = random_between(seed, 1, 4) / 2;
        shape.chroma_shift_y = random_between(seed, 1, 4) / 2;
    } else if (random_below(seed, 3)) {
        shape.flags |= SC_PACKED;
    }
    return shape;
}

sc_picture *blank_picture(sc_picture shape)
{
    sc_picture *picture;
    if (sc_picture_alloc(&picture, &shape))
        abort();
    memset(picture->plane[0], 0, sc_picture_lay_out(&shape, NULL));
    return picture;
}

static int pattern_value(uint64_t *seed, enum pattern pattern, const struct sc_plane *plane, int x,
                         int y, int phase)
{
    int harsh = (x + 2 * y) & 2 ? random_below(seed, 8) : 255 - random_below(seed, 8);
    switch (pattern) {
    case PATTERN_FLAT:
        return phase;
    case PATTERN_TIES:
        return 100 + !random_below(seed, 6);
    case PATTERN_NOISE:
        return random_below(seed, 256);
    case PATTERN_HARSH:
        return harsh;
    case PATTERN_CROSSED:
        return (2 * x < plane->width) == (5 * y < 2 * plane->height) ? harsh : harsh % 2;
    default:
        return ((x + phase) / 23 * 7 + (y + phase) / 31 * 3) % 5 * 30 + (x + y) % 200 / 4 +
               random_below(seed, 5);
    }
}

sc_picture *make_picture(uint64_t *seed, sc_picture shape, enum pattern pattern)
{
    sc_picture *picture = blank_picture(shape);
    int extra = shape.depth - 8;
    for (int channel = 0; channel < sc_channel_count(picture); channel++) {
        struct sc_plane plane = sc_picture_channel(picture, channel);
        int phase = random_below(seed, 256);
        /* Opaque alpha takes a way of its own. */
        bool opaque = shape.flags & SC_ALPHA && channel == 3 && phase % 3 == 0;
        for (int y = 0; y < plane.height; y++)
            for (int x = 0; x < plane.width; x++) {
                int top = pattern_value(seed, pattern, &plane, x, y, phase);
                int value = top << extra | random_below(seed, 1 << extra);
                set_sample(picture, channel, x, y, opaque ? (1 << shape.depth) - 1 : value);
            }
    }
    return picture;
}

sc_picture *make_planes(uint64_t *seed, int width, int height, enum pattern pattern)
{
    sc_picture shape = grey_shape(width, height);
    shape.flags = SC_ALPHA;
    return make_picture(seed, shape, pattern);
}

sc_picture *transposed_copy(const sc_picture *picture)
{
    sc_picture *copy = blank_picture(sc_shape_transposed(picture));
    for (int channel = 0; channel < sc_channel_count(picture); channel++) {
        struct sc_plane plane = sc_picture_channel(picture, channel);
        for (int row = 0; row < plane.height; row++)
            for (int column = 0; column < plane.width; column++)
                set_sample(copy, channel, row, column, get_sample(picture, channel, column, row));
    }
    return copy;
}

bool pictures_differ(const sc_picture *a, const sc_picture *b, char where[DIFFERENCE_SIZE])
{
    const char *fault = sc_frame_fault(a, b);
    if (fault) {
        snprintf(where, DIFFERENCE_SIZE, "%s", fault);
        return true;
    }
    for (int i = 0; i < sc_plane_count(a); i++) {
        struct sc_plane first = sc_picture_plane(a, i), second = sc_picture_plane(b, i);
        for (int y = 0; y < first.height; y++)
            if (memcmp(sc_plane_row(&first, y), sc_plane_row(&second, y),
                       (size_t)first.width * first.pixel_size) != 0) {
                snprintf(where, DIFFERENCE_SIZE,
                         "%dx%d, colour %d, flags %u, depth %d, shifts %d %d: plane %d, row %d",
                         a->width, a->height, (int)a->colour, a->flags, a->depth, a->chroma_shift_x,
                         a->chroma_shift_y, i, y);
                return true;
            }
    }
    return false;
}
