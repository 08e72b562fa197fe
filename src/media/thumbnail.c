#include "media/thumbnail.h"

#include <math.h>

#include "media/crop.h"
#include "media/jpeg/codec.h"

/* A pixel is the mean of at most TAPS by TAPS samples, so a large photo costs no more. */
enum { TAPS = 4, QUALITY = 65, CHEQUER_SIDE = 8 };

/* `area` is in pixels of the picture. Hidden colours do not count. */
static void average(double means[4], const struct sc_plane channels[4], const sc_picture *picture,
                    struct pixel_rect area)
{
    const int count = sc_channel_count(picture), colours = picture->colour == SC_GREY ? 1 : 3;
    const int across = sc_min(area.width, TAPS), down = sc_min(area.height, TAPS);
    const unsigned opaque = (1u << picture->depth) - 1;
    double sums[3] = {0}, weight = 0;
    for (int tap = 0; tap < across * down; tap++) {
        const int x = area.x + (2 * (tap % across) + 1) * area.width / (2 * across);
        const int y = area.y + (2 * (tap / across) + 1) * area.height / (2 * down);
        double samples[4] = {0};
        for (int c = 0; c < count; c++)
            samples[c] = plane_sample(&channels[c], picture->depth, x, y);
        const double alpha = count > colours ? samples[colours] / opaque : 1;
        for (int c = 0; c < 3; c++)
            sums[c] += alpha * samples[c % colours];
        weight += alpha;
    }
    for (int c = 0; c < 3; c++)
        means[c] = weight > 0 ? sums[c] / weight : 0;
    means[3] = weight / (across * down);
}

/* `small` is packed RGB with alpha. */
static void shrink(const sc_picture *small, const sc_picture *picture,
                   const struct colour_space *space)
{
    struct sc_plane channels[4] = {0};
    for (int c = 0; c < sc_channel_count(picture); c++)
        channels[c] = sc_picture_channel(picture, c);
    for (int y = 0; y < small->height; y++)
        for (int x = 0; x < small->width; x++) {
            struct pixel_rect area = {.x = sc_part_start(x, small->width, picture->width),
                                      .y = sc_part_start(y, small->height, picture->height)};
            area.width = sc_part_start(x + 1, small->width, picture->width) - area.x;
            area.height = sc_part_start(y + 1, small->height, picture->height) - area.y;
            double pixel[4];
            average(pixel, channels, picture, area);
            colour_space_decode(pixel, space, picture);
            for (int c = 0; c < 4; c++)
                sc_picture_row(small, 0, y)[4 * x + c] = clamp_to_byte((int)(255 * pixel[c] + 0.5));
        }
}

/* Leaves every pixel opaque. */
static void lay_on_chequerboard(const sc_picture *small)
{
    for (int y = 0; y < small->height; y++) {
        uint8_t *pixel = sc_picture_row(small, 0, y);
        for (int x = 0; x < small->width; x++, pixel += 4) {
            const int grey = (x / CHEQUER_SIDE + y / CHEQUER_SIDE) % 2 ? 204 : 255;
            for (int c = 0; c < 3; c++)
                pixel[c] = (uint8_t)((pixel[c] * pixel[3] + grey * (255 - pixel[3])) / 255);
            pixel[3] = 255;
        }
    }
}

static int compress(struct media_thumbnail *out, const sc_picture *small, struct reporter *reporter)
{
    /* A progressive file has optimised tables, and the standard ones would be a fifth of it. */
    const struct media_output output = {.progressive = true};
    const struct destination memory = {.reporter = reporter, .output = &output, .threads = 1};
    struct lossy_file file = {0};
    const int status =
        still_jpeg_writer.encode(&memory, small, &(struct still_metadata){0}, QUALITY, &file);
    *out = (struct media_thumbnail){file.bytes.bytes, file.bytes.size};
    return status;
}

int thumbnail_make(struct media_thumbnail *out, const struct destination *destination,
                   const sc_picture *picture, const struct colour_space *space, bool is_flattened)
{
    const double scale = fmin(1, (double)destination->output->thumbnail_side /
                                     sc_max(picture->width, picture->height));
    const sc_picture shape = {.width = sc_max((int)lround(picture->width * scale), 1),
                              .height = sc_max((int)lround(picture->height * scale), 1),
                              .colour = SC_RGB,
                              .flags = SC_PACKED | SC_ALPHA,
                              .depth = 8};
    sc_picture *storage;
    if (sc_picture_alloc(&storage, &shape) != SC_OK)
        return fail_no_memory(destination->reporter);
    sc_picture small = *storage;
    shrink(&small, picture, space);
    const bool has_memory = colour_space_to_srgb(&small, space, picture);
    if (!is_flattened)
        lay_on_chequerboard(&small);
    const int status = has_memory && colour_space_flatten(&small, &(struct colour_space){0},
                                                          destination->output, NULL)
                           ? compress(out, &small, destination->reporter)
                           : fail_no_memory(destination->reporter);
    sc_picture_free(storage);
    return status;
}
