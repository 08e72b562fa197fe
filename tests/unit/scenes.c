#include "scenes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void paint(const sc_picture *scene, int x, int y, int red, int green, int blue)
{
    set_sample(scene, 0, x, y, (unsigned)red);
    set_sample(scene, 1, x, y, (unsigned)green);
    set_sample(scene, 2, x, y, (unsigned)blue);
}

sc_picture *flat_background(int width, int height)
{
    sc_picture *scene =
        blank_picture((sc_picture){.width = width, .height = height, .colour = SC_RGB, .depth = 8});
    static const uint8_t colour[] = {120, 140, 150};
    for (int channel = 0; channel < 3; channel++)
        memset(scene->plane[channel], colour[channel], (size_t)scene->stride[channel] * height);
    return scene;
}

sc_picture *blotchy_background(int width, int height, int place, int pan)
{
    sc_picture *scene = flat_background(width, height);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            uint64_t seed = (x + pan) / 14 * 7919 + y / 14 * 104729 + place * 611953;
            seed *= seed;
            int grey = random_between(&seed, 90, 150);
            for (int channel = 0; channel < 3; channel++)
                sc_picture_row(scene, channel, y)[x] = (uint8_t)grey;
        }
    return scene;
}

void draw_disc(const sc_picture *scene, int x, int y, int radius)
{
    for (int row = sc_max(y - radius, 0); row < sc_min(y + radius, scene->height); row++)
        for (int column = sc_max(x - radius, 0); column < sc_min(x + radius, scene->width);
             column++) {
            int across = 2 * (column - x) + 1, down = 2 * (row - y) + 1;
            if (across * across + down * down <= 4 * radius * radius)
                paint(scene, column, row, 230, 40, 30);
        }
}

struct box find_subject(const sc_picture *scene, int first, int end)
{
    int left = end, right = first, top = scene->height, bottom = 0;
    for (int y = 0; y < scene->height; y++)
        for (int x = first; x < end; x++)
            if (get_sample(scene, 0, x, y) > get_sample(scene, 1, x, y) + 90) {
                left = sc_min(left, x);
                right = sc_max(right, x + 1);
                top = sc_min(top, y);
                bottom = y + 1;
            }
    return (struct box){left, top, right - left, bottom - top};
}

void draw_face(const sc_picture *scene, int left, int top, int side)
{
    enum { SIDE = 96 };
    uint8_t portrait[SIDE][SIDE];
    FILE *file = fopen("tests/data/astronaut.pgm", "rb");
    if (!file || fseek(file, -(long)sizeof portrait, SEEK_END) ||
        fread(portrait, sizeof portrait, 1, file) != 1 || fclose(file))
        abort();
    const int channels = scene->colour == SC_RGB ? 3 : 1;
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            for (int channel = 0; channel < channels; channel++)
                set_sample(scene, channel, left + x, top + y,
                           (unsigned)portrait[y * SIDE / side][x * SIDE / side]
                               << (scene->depth - 8));
}
