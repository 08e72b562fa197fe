#include "media/mask/weights.h"

#include <string.h>

#include "media/convert.h"

enum {
    /* How far a JPEG of ordinary quality rings beside an edge from black to white. */
    CODEC_NOISE = 40,
    /* Rows are worked on in runs of a constant length, which compilers vectorise. */
    RUN = 256,
};

static sc_picture *allocate(int width, int height)
{
    const sc_picture shape = {.width = width, .height = height, .colour = SC_GREY, .depth = 8};
    sc_picture *mask;
    return sc_picture_alloc(&mask, &shape) == SC_OK ? mask : NULL;
}

sc_picture *mask_blank(int width, int height)
{
    sc_picture *mask = allocate(width, height);
    for (int y = 0; mask && y < height; y++)
        memset(sc_picture_row(mask, 0, y), 0, (size_t)width);
    return mask;
}

static uint8_t larger(uint8_t a, uint8_t b)
{
    return a > b ? a : b;
}

static uint8_t smaller(uint8_t a, uint8_t b)
{
    return a < b ? a : b;
}

uint8_t mask_raise_row(uint8_t *restrict row, const uint8_t *restrict weights, int width)
{
    uint8_t peak = 0;
    for (int x = 0; x < width; x++) {
        row[x] = larger(row[x], weights[x]);
        peak = larger(peak, weights[x]);
    }
    return peak;
}

static int run_length(const sc_picture *picture, int left)
{
    return sc_min(picture->width - left, RUN);
}

/* Gives the top 8 bits of one channel, for each pixel of a run. */
static void load_run(uint8_t *restrict run, const sc_picture *picture, int channel, int left, int y)
{
    const struct sc_plane plane = sc_picture_channel(picture, channel);
    const int shift = plane.shift_x;
    const ptrdiff_t step = picture->flags & SC_PACKED ? sc_channel_count(picture) : 1;
    const ptrdiff_t first = (left >> shift) * step;
    const uint8_t *row = sc_plane_row(&plane, y >> plane.shift_y);
    const int count = run_length(picture, left), low_bits = picture->depth - 8;
    if (low_bits)
        for (int x = 0; x < count; x++)
            run[x] = (uint8_t)(((const uint16_t *)row)[first + (x >> shift) * step] >> low_bits);
    else if (step == 1 && !shift)
        memcpy(run, row + first, (size_t)count);
    else
        for (int x = 0; x < count; x++)
            run[x] = row[first + (x >> shift) * step];
}

/* Uses BT.601, since the true matrix matters little for a mask. */
static void ycbcr_to_rgb(uint8_t channels[3][RUN])
{
    for (int x = 0; x < RUN; x++) {
        const int luma = channels[0][x], cb = channels[1][x] - 128, cr = channels[2][x] - 128;
        channels[0][x] = clamp_to_byte(luma + (179 * cr >> 7));
        channels[1][x] = clamp_to_byte(luma - ((44 * cb + 91 * cr) >> 7));
        channels[2][x] = clamp_to_byte(luma + (227 * cb >> 7));
    }
}

/* Saturation counts double, so the dark reds and greens of segmentation tools get full weight. */
static void weigh_by_colour(uint8_t *restrict weights, const sc_picture *painted, int left, int y,
                            uint8_t noise)
{
    uint8_t channels[3][RUN] = {0};
    const int colours = painted->colour == SC_GREY ? 1 : 3;
    for (int channel = 0; channel < colours; channel++)
        load_run(channels[channel], painted, channel, left, y);
    if (painted->flags & SC_LIMITED_RANGE)
        for (int x = 0; x < RUN; x++)
            channels[0][x] = clamp_to_byte(((channels[0][x] - 16) * 298 + 128) >> 8);
    if (painted->colour == SC_YCBCR)
        ycbcr_to_rgb(channels);
    for (int channel = colours; channel < 3; channel++)
        memcpy(channels[channel], channels[0], RUN);

    for (int x = 0; x < RUN; x++) {
        const uint8_t high = larger(larger(channels[0][x], channels[1][x]), channels[2][x]);
        const uint8_t spread =
            high - smaller(smaller(channels[0][x], channels[1][x]), channels[2][x]);
        const uint8_t weight = larger(high, spread + smaller(spread, UINT8_MAX - spread));
        weights[x] = high < noise ? 0 : weight;
    }
}

static void drop_noise(uint8_t weights[RUN], uint8_t noise)
{
    const uint8_t nearly_full = UINT8_MAX - noise;
    for (int x = 0; x < RUN; x++)
        weights[x] = weights[x] < noise ? 0 : weights[x] > nearly_full ? UINT8_MAX : weights[x];
}

/* Editors save white on black with an opaque alpha channel, which is not the mask. */
static bool is_painted_on_transparent(const sc_picture *painted)
{
    uint8_t alpha[RUN], lowest = UINT8_MAX;
    memset(alpha, UINT8_MAX, RUN);
    for (int y = 0; painted->flags & SC_ALPHA && y < painted->height; y++) {
        for (int left = 0; left < painted->width; left += RUN) {
            load_run(alpha, painted, sc_channel_count(painted) - 1, left, y);
            for (int x = 0; x < RUN; x++)
                lowest = smaller(lowest, alpha[x]);
        }
        if (lowest < SC_MASK_FULL)
            return true;
    }
    return false;
}

static bool repeats_row_above(const sc_picture *picture, int y)
{
    for (int i = 0; y && i < sc_plane_count(picture); i++) {
        const struct sc_plane plane = sc_picture_plane(picture, i);
        if (memcmp(sc_plane_row(&plane, y >> plane.shift_y),
                   sc_plane_row(&plane, (y - 1) >> plane.shift_y),
                   (size_t)plane.width * (size_t)plane.pixel_size) != 0)
            return false;
    }
    return y > 0;
}

/* How far a pixel is above black, at the picture's own depth. */
static int label_at(const sc_picture *painted, bool by_alpha, int x, int y)
{
    const int first = by_alpha ? sc_channel_count(painted) - 1 : 0;
    const int last = !by_alpha && painted->colour == SC_RGB ? 2 : first;
    const int black =
        !by_alpha && painted->flags & SC_LIMITED_RANGE ? 16 << (painted->depth - 8) : 0;
    int label = 0;
    for (int channel = first; channel <= last; channel++) {
        const struct sc_plane plane = sc_picture_channel(painted, channel);
        label = sc_max(label, (int)plane_sample(&plane, painted->depth, x, y) - black);
    }
    return label;
}

bool mask_is_binary(const sc_picture *painted)
{
    const bool by_alpha = is_painted_on_transparent(painted);
    for (int y = 0; y < painted->height; y++) {
        if (repeats_row_above(painted, y))
            continue;
        for (int x = 0; x < painted->width; x++)
            if (label_at(painted, by_alpha, x, y) >> (painted->depth - 8) > 1)
                return false;
    }
    return true;
}

sc_picture *mask_weights(const sc_picture *painted, enum mask_levels levels)
{
    sc_picture *mask = allocate(painted->width, painted->height);
    if (!mask)
        return NULL;
    const bool by_alpha = is_painted_on_transparent(painted);
    const uint8_t noise = levels == MASK_NOISY ? CODEC_NOISE : 0;
    uint8_t weights[RUN] = {0};
    for (int y = 0; y < mask->height; y++) {
        uint8_t *row = sc_picture_row(mask, 0, y);
        if (repeats_row_above(painted, y)) {
            memcpy(row, sc_picture_row(mask, 0, y - 1), (size_t)mask->width);
            continue;
        }
        for (int left = 0; left < mask->width; left += RUN) {
            if (levels == MASK_BINARY)
                for (int x = 0; x < run_length(mask, left); x++)
                    weights[x] = label_at(painted, by_alpha, left + x, y) ? UINT8_MAX : 0;
            else if (by_alpha)
                load_run(weights, painted, sc_channel_count(painted) - 1, left, y);
            else
                weigh_by_colour(weights, painted, left, y, noise);
            drop_noise(weights, noise);
            memcpy(row + left, weights, (size_t)run_length(mask, left));
        }
    }
    return mask;
}
