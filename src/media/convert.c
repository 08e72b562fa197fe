#include "media/convert.h"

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

/* Callers pass a constant for `wide`, so that each depth gets a loop of its own. */
static inline uint32_t load(const uint8_t *row, int index, bool wide)
{
    return wide ? ((const uint16_t *)row)[index] : row[index];
}

static inline void store(uint8_t *row, int index, uint32_t sample, bool wide)
{
    if (wide)
        ((uint16_t *)row)[index] = (uint16_t)sample;
    else
        row[index] = (uint8_t)sample;
}

static inline void mix_inks(uint8_t *row, int width, bool inverted, bool wide)
{
    const uint32_t full = wide ? UINT16_MAX : UINT8_MAX, to_lightness = inverted ? 0 : full;
    for (int x = 0; x < width; x++) {
        const uint32_t key = load(row, 4 * x + 3, wide) ^ to_lightness;
        for (int c = 0; c < 3; c++) {
            const uint32_t lightness = load(row, 4 * x + c, wide) ^ to_lightness;
            store(row, 3 * x + c, (lightness * key + full / 2) / full, wide);
        }
    }
}

void convert_cmyk_to_rgb(sc_picture *picture, bool inverted)
{
    for (int y = 0; y < picture->height; y++) {
        if (picture->depth > 8)
            mix_inks(picture_row(picture, 0, y), picture->width, inverted, true);
        else
            mix_inks(picture_row(picture, 0, y), picture->width, inverted, false);
    }
    picture->flags &= ~(unsigned)SC_ALPHA;
}

bool convert_to_8_bits(sc_picture *picture)
{
    const int samples = picture->width * picture_channels(picture);
    bool rounded = false;
    for (int y = 0; y < picture->height; y++) {
        uint8_t *row = picture_row(picture, 0, y);
        for (int i = 0; i < samples; i++) {
            const uint32_t sample = load(row, i, true);
            row[i] = (uint8_t)((sample + 128) / 257);
            rounded |= row[i] * 257U != sample;
        }
    }
    picture->depth = 8;
    return rounded;
}

static inline bool flatten_row(uint8_t *row, int width, int colours, bool wide)
{
    const uint32_t full = wide ? UINT16_MAX : UINT8_MAX;
    bool transparent = false;
    for (int x = 0; x < width; x++) {
        const int first = x * (colours + 1);
        const uint32_t alpha = load(row, first + colours, wide);
        transparent |= alpha != full;
        for (int c = 0; c < colours; c++) {
            const uint32_t darkness = full - load(row, first + c, wide);
            store(row, x * colours + c, full - (darkness * alpha + full / 2) / full, wide);
        }
    }
    return transparent;
}

bool convert_flatten_on_white(sc_picture *picture)
{
    const int width = picture->width, colours = picture_channels(picture) - 1;
    bool transparent = false;
    for (int y = 0; y < picture->height; y++) {
        uint8_t *row = picture_row(picture, 0, y);
        transparent |= picture->depth > 8 ? flatten_row(row, width, colours, true)
                                          : flatten_row(row, width, colours, false);
    }
    picture->flags &= ~(unsigned)SC_ALPHA;
    return transparent;
}

static inline void spread_grey(uint8_t *rgb, const uint8_t *grey, int width, int alphas, bool wide)
{
    for (int x = 0; x < width; x++)
        for (int c = 0; c < 3 + alphas; c++)
            store(rgb, x * (3 + alphas) + c, load(grey, x * (1 + alphas) + c / 3, wide), wide);
}

sc_picture *convert_grey_to_rgb(const sc_picture *grey)
{
    sc_picture shape = *grey, *rgb;
    shape.colour = SC_RGB;
    shape.flags |= SC_PACKED;
    if (sc_picture_alloc(&rgb, &shape) != SC_OK)
        return NULL;
    const int alphas = picture_channels(grey) - 1;
    for (int y = 0; y < grey->height; y++) {
        if (grey->depth > 8)
            spread_grey(picture_row(rgb, 0, y), picture_row(grey, 0, y), grey->width, alphas, true);
        else
            spread_grey(picture_row(rgb, 0, y), picture_row(grey, 0, y), grey->width, alphas,
                        false);
    }
    return rgb;
}
