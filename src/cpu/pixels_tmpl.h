/* Plain loops over pixels. Each instruction set compiles its own copy, and the compiler vectorises
 * it: they take too little of the time to need intrinsics. */
#ifndef SC_CPU_PIXELS_TMPL_H
#define SC_CPU_PIXELS_TMPL_H

#include <string.h>

#include "core/backend/filter.h"
#include "cpu/kernels.h"

SC_INLINE unsigned get_sample(const void *row, int index, bool deep)
{
    return deep ? ((const uint16_t *)row)[index] : ((const uint8_t *)row)[index];
}

SC_INLINE void put_sample(void *row, int index, unsigned value, bool deep)
{
    if (deep)
        ((uint16_t *)row)[index] = (uint16_t)value;
    else
        ((uint8_t *)row)[index] = (uint8_t)value;
}

/* With a `channel`, or without red, green and blue to mix, it is the top bits that are taken. */
SC_INLINE void luma_as(uint8_t *restrict luma, const sc_picture *picture, int channel, int y,
                       int step, bool deep)
{
    struct sc_plane plane = sc_picture_channel(picture, sc_max(channel, 0));
    int width = plane.width, drop = deep ? picture->depth - 8 : 0;
    const uint8_t *first = sc_plane_row(&plane, y);
    if (channel >= 0 || picture->colour != SC_RGB) {
        for (int x = 0; x < width; x++)
            luma[x] = (uint8_t)(get_sample(first, x * step, deep) >> drop);
        return;
    }
    /* Channels are read in the order that they lie in, so that the loads can be merged. */
    first = sc_picture_row(picture, 0, y);
    const uint8_t *second = step > 1 ? first + (1 << deep) : sc_picture_row(picture, 1, y);
    const uint8_t *third = step > 1 ? first + (2 << deep) : sc_picture_row(picture, 2, y);
    const bool is_bgr = picture->flags & SC_BGR;
    const uint8_t first_weight = is_bgr ? SC_BLUE_WEIGHT : SC_RED_WEIGHT,
                  third_weight = is_bgr ? SC_RED_WEIGHT : SC_BLUE_WEIGHT;
    for (int x = 0; x < width; x++) {
        uint8_t a = (uint8_t)(get_sample(first, x * step, deep) >> drop);
        uint8_t b = (uint8_t)(get_sample(second, x * step, deep) >> drop);
        uint8_t c = (uint8_t)(get_sample(third, x * step, deep) >> drop);
        luma[x] = sc_weigh_luma(a, first_weight, b, c, third_weight);
    }
}

SC_INLINE void luma_at_depth(uint8_t *luma, const sc_picture *picture, int channel, int y,
                             bool deep)
{
    switch (picture->flags & SC_PACKED ? sc_channel_count(picture) : 1) {
    case 1:
        luma_as(luma, picture, channel, y, 1, deep);
        break;
    case 2:
        luma_as(luma, picture, channel, y, 2, deep);
        break;
    case 3:
        luma_as(luma, picture, channel, y, 3, deep);
        break;
    default:
        luma_as(luma, picture, channel, y, 4, deep);
    }
}

static void top_bits(uint8_t *bytes, const sc_picture *picture, int channel, int y)
{
    if (picture->depth > 8)
        luma_at_depth(bytes, picture, channel, y, true);
    else
        luma_at_depth(bytes, picture, channel, y, false);
}

static void activate(uint8_t *const results[], int32_t sums[][SC_CONV_CHANNELS],
                     const uint8_t *const added[], int count, const struct sc_conv_terms *terms)
{
    for (int p = 0; p < count; p++) {
        uint8_t values[SC_CONV_CHANNELS];
        for (int c = 0; c < SC_CONV_CHANNELS; c++) {
            /* Unsigned, so that a value far beyond any seen in training may wrap. */
            const uint32_t value = (uint32_t)sums[p][c] * (uint32_t)terms->multiplier[c] +
                                   (uint32_t)terms->bias[c] +
                                   added[p][c] * (uint32_t)terms->added_multiplier[c];
            values[c] = (uint8_t)sc_clamp((int32_t)value >> SC_CONV_SHIFT, 0, 127);
        }
        memcpy(results[p], values, sizeof values);
    }
}

static void add_row(uint16_t *restrict sums, const uint8_t *restrict bytes, int width)
{
    for (int x = 0; x < width; x++)
        sums[x] = (uint16_t)(sums[x] + bytes[x]);
}

/* Blends samples `from` <= x < `count`. */
SC_INLINE void blend_rest(void *target, const uint8_t *first_row, ptrdiff_t stride,
                          const int16_t *weights, int rows, int from, int count, int most,
                          bool deep)
{
    enum { CHUNK = 128 };
    for (; from < count; from += CHUNK) {
        int32_t sums[CHUNK];
        int length = sc_min(count - from, CHUNK);
        for (int x = 0; x < length; x++)
            sums[x] = 1 << (SC_TAP_BITS - 1);
        for (int y = 0; y < rows; y++)
            for (int x = 0; x < length; x++)
                sums[x] += weights[y] * (int)get_sample(first_row + y * stride, from + x, deep);
        for (int x = 0; x < length; x++)
            put_sample(target, from + x, (unsigned)sc_clamp(sums[x] >> SC_TAP_BITS, 0, most), deep);
    }
}

SC_INLINE void spread_by(void *restrict target, const void *restrict source, int count, int times,
                         bool deep)
{
    for (int x = 0; x < count; x++)
#pragma GCC unroll 4
        for (int i = 0; i < times; i++)
            put_sample(target, x * times + i, get_sample(source, x, deep), deep);
}

SC_INLINE void spread(void *target, const void *source, int count, int shift, bool deep)
{
    if (shift == 1)
        spread_by(target, source, count, 2, deep);
    else
        spread_by(target, source, count, 1 << shift, deep);
}

SC_INLINE void gather_by(void *restrict target, const void *const *rows, int count, int shift_x,
                         int shift_y, bool deep)
{
    const int across = 1 << shift_x, down = 1 << shift_y, samples = across * down;
    const void *row[4] = {0};
    memcpy(row, rows, sizeof *row << shift_y);
    for (int x = 0; x < count; x++) {
        unsigned sum = 1u << (shift_x + shift_y) >> 1;
#pragma GCC unroll 4
        for (int i = 0; i < samples; i++)
            sum += get_sample(row[i / across], x * across + i % across, deep);
        put_sample(target, x, sum >> (shift_x + shift_y), deep);
    }
}

/* 4:2:0, 4:2:2 and transposed 4:2:2 get loops of their own. */
SC_INLINE void gather(void *target, const void *const *rows, int count, int shift_x, int shift_y,
                      bool deep)
{
    if (shift_x == 1 && shift_y == 1)
        gather_by(target, rows, count, 1, 1, deep);
    else if (shift_x == 1 && shift_y == 0)
        gather_by(target, rows, count, 1, 0, deep);
    else if (shift_x == 0 && shift_y == 1)
        gather_by(target, rows, count, 0, 1, deep);
    else
        gather_by(target, rows, count, shift_x, shift_y, deep);
}

#define FOR_DEPTH(bits)                                                                            \
    static void spread_##bits(void *target, const void *source, int count, int shift)              \
    {                                                                                              \
        spread(target, source, count, shift, (bits) > 8);                                          \
    }                                                                                              \
    static void blend_##bits(void *target, const uint8_t *first_row, ptrdiff_t stride,             \
                             const int16_t *weights, int rows, int count, int most)                \
    {                                                                                              \
        blend_rest(target, first_row, stride, weights, rows, 0, count, most, (bits) > 8);          \
    }                                                                                              \
    static void gather_##bits(void *target, const void *const *rows, int count, int shift_x,       \
                              int shift_y)                                                         \
    {                                                                                              \
        gather(target, rows, count, shift_x, shift_y, (bits) > 8);                                 \
    }
FOR_DEPTH(8)
FOR_DEPTH(16)

/* Selects from column `x` on, a multiple of 8. */
SC_INLINE void select_rest(uint8_t *target, const uint8_t *source, const uint64_t *kept, int x,
                           int width, size_t size)
{
    for (; x < width; x = (x | 63) + 1)
        for (uint64_t bits = kept[x / 64] >> x % 64; bits; bits &= bits - 1, target += size)
            memcpy(target, source + (size_t)(x + __builtin_ctzll(bits)) * size, size);
}

SC_INLINE void transpose_plainly(const struct sc_plane *target, const struct sc_plane *source,
                                 size_t size)
{
    const ptrdiff_t stride = source->stride;
    const int width = source->width, height = source->height;
    for (int top = 0; top < height; top += 32)
        for (int x = 0; x < width; x++) {
            uint8_t *to = sc_plane_row(target, x);
            const uint8_t *from = source->data + x * size;
            for (int y = top; y < sc_min(top + 32, height); y++)
                memcpy(to + y * size, from + y * stride, size);
        }
}

static void init_from_template(struct sc_kernels *kernels)
{
    kernels->top_bits = top_bits;
    kernels->analysis.activate = activate;
    kernels->add_row = add_row;
    kernels->blend[0] = blend_8;
    kernels->blend[1] = blend_16;
    kernels->spread[0] = spread_8;
    kernels->spread[1] = spread_16;
    kernels->gather[0] = gather_8;
    kernels->gather[1] = gather_16;
}

#endif
