#include "media/convert.h"

#include "core/picture.h"

#define FIXED(value) ((int)((value)*65536 + 0.5))

static uint8_t clamp_to_byte(int value)
{
    return (uint8_t)(value < 0 ? 0 : value > 255 ? 255 : value);
}

void convert_ycbcr_to_rgb(sc_picture *picture)
{
    const int width = picture->width, half = FIXED(0.5);
    for (int y = 0; y < picture->height; y++) {
        uint8_t *pixel = sc_picture_row(picture, 0, y);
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

/* The inline row functions get a constant depth, so that each depth has a loop of its own. */
static inline void cmyk_row_to_rgb(uint8_t *row, int width, bool inverted, int depth)
{
    const uint32_t full = (1U << depth) - 1, to_lightness = inverted ? 0 : full;
    for (int x = 0; x < width; x++) {
        const uint32_t key = sample_get(row, depth, 4 * x + 3) ^ to_lightness;
        for (int c = 0; c < 3; c++) {
            const uint32_t lightness = sample_get(row, depth, 4 * x + c) ^ to_lightness;
            sample_set(row, depth, 3 * x + c, (lightness * key + full / 2) / full);
        }
    }
}

void convert_cmyk_to_rgb(sc_picture *picture, bool inverted)
{
    for (int y = 0; y < picture->height; y++) {
        if (picture->depth > 8)
            cmyk_row_to_rgb(sc_picture_row(picture, 0, y), picture->width, inverted, 16);
        else
            cmyk_row_to_rgb(sc_picture_row(picture, 0, y), picture->width, inverted, 8);
    }
    picture->flags &= ~(unsigned)SC_ALPHA;
}

void convert_to_full_range(sc_picture *picture)
{
    const int channels = sc_channel_count(picture), depth = picture->depth;
    const int colours = channels - (picture->flags & SC_ALPHA ? 1 : 0);
    for (int y = 0; y < picture->height; y++) {
        uint8_t *row = sc_picture_row(picture, 0, y);
        for (int pixel = 0; pixel < picture->width * channels; pixel += channels)
            for (int i = pixel; i < pixel + colours; i++)
                sample_set(row, depth, i,
                           sample_to_full_range(sample_get(row, depth, i), depth, depth));
    }
}

bool convert_to_8_bits(sc_picture *picture)
{
    const int samples = picture->width * sc_channel_count(picture);
    bool rounded = false;
    for (int y = 0; y < picture->height; y++) {
        uint8_t *row = sc_picture_row(picture, 0, y);
        for (int i = 0; i < samples; i++) {
            const uint32_t sample = sample_get(row, 16, i);
            row[i] = (uint8_t)((sample + 128) / 257);
            rounded |= row[i] * 257U != sample;
        }
    }
    picture->depth = 8;
    return rounded;
}

static inline bool flatten_row(uint8_t *row, int width, int colours, int depth)
{
    const uint32_t full = (1U << depth) - 1;
    bool transparent = false;
    for (int x = 0; x < width; x++) {
        const int first = x * (colours + 1);
        const uint32_t alpha = sample_get(row, depth, first + colours);
        transparent |= alpha != full;
        for (int c = 0; c < colours; c++) {
            const uint32_t darkness = full - sample_get(row, depth, first + c);
            sample_set(row, depth, x * colours + c, full - (darkness * alpha + full / 2) / full);
        }
    }
    return transparent;
}

bool convert_flatten_on_white(sc_picture *picture)
{
    const int width = picture->width, colours = sc_channel_count(picture) - 1;
    bool transparent = false;
    for (int y = 0; y < picture->height; y++) {
        uint8_t *row = sc_picture_row(picture, 0, y);
        transparent |= picture->depth > 8 ? flatten_row(row, width, colours, 16)
                                          : flatten_row(row, width, colours, 8);
    }
    picture->flags &= ~(unsigned)SC_ALPHA;
    return transparent;
}

static inline void spread_grey(uint8_t *rgb, const uint8_t *grey, int width, int alphas, int depth)
{
    for (int x = 0; x < width; x++)
        for (int c = 0; c < 3 + alphas; c++)
            sample_set(rgb, depth, x * (3 + alphas) + c,
                       sample_get(grey, depth, x * (1 + alphas) + c / 3));
}

sc_picture *convert_grey_to_rgb(const sc_picture *grey)
{
    sc_picture shape = *grey, *rgb;
    shape.colour = SC_RGB;
    shape.flags |= SC_PACKED;
    if (sc_picture_alloc(&rgb, &shape) != SC_OK)
        return NULL;
    const int alphas = sc_channel_count(grey) - 1;
    for (int y = 0; y < grey->height; y++) {
        if (grey->depth > 8)
            spread_grey(sc_picture_row(rgb, 0, y), sc_picture_row(grey, 0, y), grey->width, alphas,
                        16);
        else
            spread_grey(sc_picture_row(rgb, 0, y), sc_picture_row(grey, 0, y), grey->width, alphas,
                        8);
    }
    return rgb;
}

void samples_unpremultiply(sc_picture *picture)
{
    const int channels = sc_channel_count(picture), depth = picture->depth;
    const unsigned opaque = (1u << depth) - 1;
    for (int y = 0; y < picture->height; y++) {
        uint8_t *row = sc_picture_row(picture, 0, y);
        for (int pixel = 0; pixel < picture->width * channels; pixel += channels) {
            const unsigned alpha = sample_get(row, depth, pixel + channels - 1);
            if (!alpha || alpha == opaque)
                continue;
            for (int i = pixel; i < pixel + channels - 1; i++) {
                const unsigned straight = (sample_get(row, depth, i) * opaque + alpha / 2) / alpha;
                sample_set(row, depth, i, straight < opaque ? straight : opaque);
            }
        }
    }
}

bool samples_are_grey(const sc_picture *picture)
{
    const int channels = sc_channel_count(picture), depth = picture->depth;
    for (int y = 0; picture->colour != SC_GREY && y < picture->height; y++) {
        const uint8_t *row = sc_picture_row(picture, 0, y);
        for (int i = 0; i < picture->width * channels; i += channels)
            if (sample_get(row, depth, i) != sample_get(row, depth, i + 1) ||
                sample_get(row, depth, i) != sample_get(row, depth, i + 2))
                return false;
    }
    return true;
}

bool samples_are_bilevel(const sc_picture *picture)
{
    if (sc_channel_count(picture) != 1 || picture->depth != 8)
        return false;
    for (int y = 0; y < picture->height; y++) {
        const uint8_t *row = sc_picture_row(picture, 0, y);
        for (int x = 0; x < picture->width; x++)
            if (row[x] != 0 && row[x] != UINT8_MAX)
                return false;
    }
    return true;
}
