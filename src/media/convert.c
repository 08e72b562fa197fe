#include "media/convert.h"

#include <string.h>

#include "media/planes.h"

#define FIXED(value) ((int)((value)*65536 + 0.5))

static uint8_t clamp_to_byte(int value)
{
    return (uint8_t)(value < 0 ? 0 : value > 255 ? 255 : value);
}

void convert_ycbcr_to_rgb(sc_picture *picture)
{
    const int width = picture->width, half = FIXED(0.5);
    for (int y = 0; y < picture->height; y++) {
        uint8_t *pixel = picture_row(picture, 0, y);
        for (int x = 0; x < width; x++, pixel += 3) {
            const int luma = pixel[0], cb = pixel[1] - 128, cr = pixel[2] - 128;
            pixel[0] = clamp_to_byte(luma + ((half + FIXED(1.40200) * cr) >> 16));
            pixel[1] =
                clamp_to_byte(luma + ((half - FIXED(0.34414) * cb - FIXED(0.71414) * cr) >> 16));
            pixel[2] = clamp_to_byte(luma + ((half + FIXED(1.77200) * cb) >> 16));
        }
    }
    picture->colour = SC_RGB;
}

void convert_cmyk_to_rgb(sc_picture *picture, bool inverted)
{
    const int width = picture->width, to_lightness = inverted ? 0 : 255;
    for (int y = 0; y < picture->height; y++) {
        uint8_t *rgb = picture_row(picture, 0, y);
        const uint8_t *inks = rgb;
        for (int x = 0; x < width; x++, inks += 4) {
            const int key = inks[3] ^ to_lightness;
            for (int c = 0; c < 3; c++)
                *rgb++ = (uint8_t)(((inks[c] ^ to_lightness) * key + 127) / 255);
        }
    }
    picture->flags &= ~(unsigned)SC_ALPHA;
}

void convert_to_8_bits(sc_picture *picture)
{
    const int samples = picture->width * picture_channels(picture);
    for (int y = 0; y < picture->height; y++) {
        uint8_t *row = picture_row(picture, 0, y);
        for (int i = 0; i < samples; i++) {
            uint16_t wide;
            memcpy(&wide, row + 2 * i, sizeof wide);
            row[i] = (uint8_t)((wide + 128) / 257);
        }
    }
    picture->depth = 8;
}

bool convert_flatten_on_white(sc_picture *picture)
{
    const int width = picture->width, colours = picture_channels(picture) - 1;
    bool transparent = false;
    for (int y = 0; y < picture->height; y++) {
        uint8_t *flat = picture_row(picture, 0, y);
        const uint8_t *pixel = flat;
        for (int x = 0; x < width; x++, pixel += colours + 1) {
            const int alpha = pixel[colours];
            transparent |= alpha != 255;
            for (int c = 0; c < colours; c++)
                *flat++ = (uint8_t)(255 - ((255 - pixel[c]) * alpha + 127) / 255);
        }
    }
    picture->flags &= ~(unsigned)SC_ALPHA;
    return transparent;
}
