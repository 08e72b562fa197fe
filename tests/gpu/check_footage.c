/* The time that a search takes depends on the picture: noise overflows its sums, and a flat
 * background leaves it nothing to update. So these frames have, like a photo, a smooth sky, detail
 * at every scale, a few subjects and some grain. */
#include "check.h"

#define PAN_STEP 4 /* pixels a frame; a multiple of the subsampling */
#define SUBJECTS 3

static int lattice_value(int x, int y, int layer)
{
    uint32_t hash =
        (uint32_t)x * 0x9e3779b1u ^ (uint32_t)y * 0x85ebca77u ^ (uint32_t)layer * 0xc2b2ae3du;
    hash = (hash ^ hash >> 15) * 0x2c1b3c6du;
    return (int)(hash >> 24) - 128;
}

/* From -128 to 127, in blotches that are 1 << scale pixels across. */
static int blotches(int x, int y, int scale)
{
    int side = 1 << scale, across = x % side, down = y % side, rows[2];
    for (int i = 0; i < 2; i++)
        rows[i] = lattice_value(x >> scale, (y >> scale) + i, scale) * (side - across) +
                  lattice_value((x >> scale) + 1, (y >> scale) + i, scale) * across;
    return (rows[0] * (side - down) + rows[1] * down) / (side * side);
}

struct colour {
    int channel[3];
};

static struct colour colour_at(int x, int y, int width, int height)
{
    int grain = lattice_value(x, y, 0) / 64;
    int texture = blotches(x, y, 7) / 4 + blotches(x, y, 4) / 8 + blotches(x, y, 2) / 16 + grain;
    for (int i = 0; i < SUBJECTS; i++) {
        int across = x - (2 * i + 1) * width / (2 * SUBJECTS),
            down = (y - (4 + i) * height / 8) / 2;
        int radius = height / (9 + 2 * i);
        if (across * across + down * down < radius * radius)
            return (struct colour){{70 + 50 * i + texture, 110 + 15 * i, 180 - 10 * i}};
    }
    if (y < height * 2 / 5 + blotches(x, 0, 8) * height / 1024)
        return (struct colour){{170 + 80 * y / height + blotches(x, y, 8) / 8 + grain, 150, 112}};
    return (struct colour){{100 + texture, 108 + texture / 8, 122}};
}

static sc_picture *paint_landscape(sc_picture shape)
{
    sc_picture *landscape = blank_picture(shape);
    for (int y = 0; y < shape.height; y++)
        for (int x = 0; x < shape.width; x++) {
            struct colour colour = colour_at(x, y, shape.width, shape.height);
            set_sample(landscape, 0, x, y, (unsigned)colour.channel[0]);
            for (int c = 1; c < 3 && x % 2 == 0 && y % 2 == 0; c++)
                set_sample(landscape, c, x / 2, y / 2, (unsigned)colour.channel[c]);
        }
    return landscape;
}

void footage_make(struct footage *footage, int width, int height)
{
    sc_picture shape = {.width = width + PAN_STEP * FOOTAGE_FRAMES,
                        .height = height,
                        .colour = SC_YCBCR,
                        .depth = 8,
                        .chroma_shift_x = 1,
                        .chroma_shift_y = 1};
    sc_picture *landscape = paint_landscape(shape);
    shape.width = width;
    /* Copies rather than views, which would all share the same lines of cache. */
    for (int i = 0; i < FOOTAGE_FRAMES; i++) {
        sc_picture view = sc_picture_part(landscape, PAN_STEP * i, 0, width, height);
        footage->frames[i] = blank_picture(shape);
        sc_picture_copy(footage->frames[i], &view);
    }
    sc_picture_free(landscape);
}

const sc_picture *footage_frame(const struct footage *footage, int64_t number)
{
    int period = 2 * (FOOTAGE_FRAMES - 1), phase = (int)(number % period);
    return footage->frames[sc_min(phase, period - phase)];
}

void footage_free(struct footage *footage)
{
    for (int i = 0; i < FOOTAGE_FRAMES; i++)
        sc_picture_free(footage->frames[i]);
}
