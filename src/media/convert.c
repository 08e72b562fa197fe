#include "media/convert.h"

#include <math.h>

#define FIXED(value) ((int)((value)*65536 + 0.5))

void convert_ycbcr_to_rgb(sc_picture *picture)
{
    const int width = picture->width, step = sc_channel_count(picture), half = FIXED(0.5);
    for (int y = 0; y < picture->height; y++) {
        uint8_t *pixel = sc_picture_row(picture, 0, y);
        for (int x = 0; x < width; x++, pixel += step) {
            const int luma = pixel[0], cb = pixel[1] - 128, cr = pixel[2] - 128;
            pixel[0] = clamp_to_byte(luma + ((half + FIXED(1.40200) * cr) >> 16));
            pixel[1] =
                clamp_to_byte(luma + ((half - FIXED(0.34414) * cb - FIXED(0.71414) * cr) >> 16));
            pixel[2] = clamp_to_byte(luma + ((half + FIXED(1.77200) * cb) >> 16));
        }
    }
    picture->colour = SC_RGB;
}

static float mix(float from, float to, float share)
{
    return from + (to - from) * share;
}

/* A Neugebauer model of process inks on coated paper: halftone dots overlap at random, so the light
 * is a mix of that from the eight overprints of cyan, magenta and yellow. Black dims them all.
 * Light is the square of an sRGB level, and is negative where a colour is outside that gamut.
 * A fourth, unused channel lets the compiler vectorise. */
static void print_inks(float light[4], const float inks[4])
{
    static const float overprints[8][4] = {
        {1, 1, 1},               /* paper */
        {-0.26f, 0.44f, 0.85f},  /* cyan */
        {0.84f, 0, 0.28f},       /* magenta */
        {0.03f, 0.035f, 0.31f},  /* cyan and magenta: blue */
        {1, 0.89f, 0},           /* yellow */
        {-0.07f, 0.40f, 0.09f},  /* cyan and yellow: green */
        {0.85f, 0.01f, 0.02f},   /* magenta and yellow: red */
        {0.045f, 0.045f, 0.05f}, /* all three */
    };
    const float black_light = 0.016f, dot_gain = 0.15f; /* a tint of 50% covers 65% */
    float covered[4];
    for (int ink = 0; ink < 4; ink++)
        covered[ink] = inks[ink] + 4 * dot_gain * inks[ink] * (1 - inks[ink]);
    for (int c = 0; c < 4; c++) {
        const float mixed =
            mix(mix(mix(overprints[0][c], overprints[1][c], covered[0]),
                    mix(overprints[2][c], overprints[3][c], covered[0]), covered[1]),
                mix(mix(overprints[4][c], overprints[5][c], covered[0]),
                    mix(overprints[6][c], overprints[7][c], covered[0]), covered[1]),
                covered[2]);
        light[c] = mixed * mix(1, black_light, covered[3]);
    }
}

void convert_cmyk_to_rgb(sc_picture *picture, bool inverted)
{
    const int depth = picture->depth;
    const unsigned full = (1u << depth) - 1, flip = inverted ? full : 0;
    for (int y = 0; y < picture->height; y++) {
        uint8_t *row = sc_picture_row(picture, 0, y);
        for (int x = 0; x < picture->width; x++) {
            float inks[4], light[4];
            for (int ink = 0; ink < 4; ink++)
                inks[ink] = (float)(sample_get(row, depth, 4 * x + ink) ^ flip) / (float)full;
            print_inks(light, inks);
            for (int c = 0; c < 3; c++)
                sample_set(row, depth, 3 * x + c,
                           (unsigned)(sqrtf(light[c] > 0 ? light[c] : 0) * (float)full + 0.5f));
        }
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

struct ground ground_white(const sc_picture *picture)
{
    const int depth = picture->depth;
    const unsigned luma =
        picture->flags & SC_LIMITED_RANGE ? 235u << (depth - 8) : (1u << depth) - 1;
    const unsigned others = picture->colour == SC_YCBCR ? 1u << (depth - 1) : luma;
    return (struct ground){{luma, others, others}};
}

/* Returns the lowest alpha of the pixels that share the chroma sample at (x, y). */
static unsigned least_alpha(const struct sc_plane *alphas, const struct sc_plane *chroma, int x,
                            int y, int depth)
{
    int least = UINT16_MAX;
    for (int row = y << chroma->shift_y; row < sc_min((y + 1) << chroma->shift_y, alphas->height);
         row++)
        for (int at = x << chroma->shift_x; at < sc_min((x + 1) << chroma->shift_x, alphas->width);
             at++)
            least = sc_min(least, (int)sample_get(sc_plane_row(alphas, row), depth, at));
    return (unsigned)least;
}

/* Blends channels of one size, and closes the gaps that packed alpha leaves. It is inline so that
 * constant arguments give the usual format a loop of its own. */
SC_INLINE bool blend(const sc_picture *picture, struct ground ground, int first, int count,
                     int depth, bool is_subsampled)
{
    const struct sc_plane alphas = sc_picture_channel(picture, sc_channel_count(picture) - 1);
    const struct sc_plane shape = sc_picture_channel(picture, first);
    const int step = picture->flags & SC_PACKED ? count + 1 : 1, new_step = sc_max(step - 1, 1);
    const unsigned opaque = (1u << depth) - 1;
    bool transparent = false;
    for (int y = 0; y < shape.height; y++) {
        uint8_t *rows[3], *alpha_row = sc_plane_row(&alphas, y);
        for (int c = 0; c < count; c++) {
            const struct sc_plane channel = sc_picture_channel(picture, first + c);
            rows[c] = sc_plane_row(&channel, y);
        }
        for (int x = 0; x < shape.width; x++) {
            const unsigned alpha = is_subsampled ? least_alpha(&alphas, &shape, x, y, depth)
                                                 : sample_get(alpha_row, depth, x * step);
            transparent |= alpha != opaque;
#pragma GCC unroll 3
            for (int c = 0; c < count; c++) {
                const unsigned shown = sample_get(rows[c], depth, x * step) * alpha +
                                       ground.samples[first + c] * (opaque - alpha);
                sample_set(rows[c], depth, x * new_step, (shown + opaque / 2) / opaque);
            }
        }
    }
    return transparent;
}

bool convert_flatten(sc_picture *picture, struct ground ground)
{
    const int depth = picture->depth, colours = sc_channel_count(picture) - 1;
    const bool is_subsampled = picture->chroma_shift_x || picture->chroma_shift_y;
    const int whole = is_subsampled ? 1 : colours;
    const bool transparent = depth == 8 && whole == 3
                                 ? blend(picture, ground, 0, 3, 8, false)
                                 : blend(picture, ground, 0, whole, depth, false);
    if (transparent && is_subsampled)
        blend(picture, ground, 1, 2, depth, true);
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
        uint8_t *to = sc_picture_row(rgb, 0, y), *from = sc_picture_row(grey, 0, y);
        if (grey->depth > 8)
            spread_grey(to, from, grey->width, alphas, 16);
        else
            spread_grey(to, from, grey->width, alphas, 8);
    }
    return rgb;
}

sc_picture *convert_add_alpha(const sc_picture *picture)
{
    sc_picture shape = *picture, *copy;
    shape.flags |= SC_PACKED | SC_ALPHA;
    if (sc_picture_alloc(&copy, &shape) != SC_OK)
        return NULL;
    const int colours = sc_channel_count(picture), depth = picture->depth;
    for (int y = 0; y < picture->height; y++) {
        const uint8_t *from = sc_picture_row(picture, 0, y);
        uint8_t *to = sc_picture_row(copy, 0, y);
        for (int x = 0; x < picture->width; x++)
            for (int c = 0; c <= colours; c++)
                sample_set(to, depth, x * (colours + 1) + c,
                           c < colours ? sample_get(from, depth, x * colours + c)
                                       : (1u << depth) - 1);
    }
    return copy;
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

void samples_pack(uint8_t *packed, const uint8_t *samples, int count, int bits, unsigned flip)
{
    for (int i = 0, at = 0; i < count; i++, at += bits) {
        const unsigned value = (samples[i] ^ flip) & ((1u << bits) - 1);
        packed[at / 8] = (uint8_t)((at % 8 ? packed[at / 8] : 0) | value << (8 - bits - at % 8));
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
