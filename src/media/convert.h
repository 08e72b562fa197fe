/* Converts packed pictures between pixel formats, in place unless rows get longer. */
#ifndef MEDIA_CONVERT_H
#define MEDIA_CONVERT_H

#include "core/picture.h"

static inline unsigned sample_get(const uint8_t *row, int depth, ptrdiff_t index)
{
    return depth > 8 ? ((const uint16_t *)row)[index] : row[index];
}

static inline void sample_set(uint8_t *row, int depth, ptrdiff_t index, unsigned value)
{
    if (depth > 8)
        ((uint16_t *)row)[index] = (uint16_t)value;
    else
        row[index] = (uint8_t)value;
}

/* The sample of a channel that covers pixel (x, y) of its picture. */
static inline unsigned plane_sample(const struct sc_plane *plane, int depth, int x, int y)
{
    return sc_sample_at(
        sc_pixel_along(plane, SC_AXIS_WIDTH, x >> plane->shift_x, y >> plane->shift_y), depth > 8);
}

static inline uint8_t clamp_to_byte(int value)
{
    return (uint8_t)sc_clamp(value, 0, UINT8_MAX);
}

/* Converts between depths of at most 16 bits. It rounds, so narrowing undoes widening exactly. */
static inline unsigned sample_rescale(unsigned value, int from_bits, int to_bits)
{
    const unsigned from = (1u << from_bits) - 1, to = (1u << to_bits) - 1;
    return from == to ? value : (value * to + from / 2) / from;
}

/* Turns colours that were multiplied by their alpha into straight ones. */
void samples_unpremultiply(sc_picture *picture);

/* Stores the low 1, 2, 4 or 8 bits of each sample, XORed with `flip`, highest bits first. */
void samples_pack(uint8_t *packed, const uint8_t *samples, int count, int bits, unsigned flip);

/* Whether a picture is opaque grey with nothing but black and white. */
bool samples_are_bilevel(const sc_picture *picture);

/* Whether no pixel of a grey or RGB picture has colour. */
bool samples_are_grey(const sc_picture *picture);

/* From JPEG's full-range BT.601 at 8 bits, giving the very pixels that libjpeg would. */
void convert_ycbcr_to_rgb(sc_picture *picture);

/* From four inks, described as RGB with alpha, to the colours that they print. Adobe's files store
 * them `inverted`. */
void convert_cmyk_to_rgb(sc_picture *picture, bool inverted);

/* Expands a limited-range sample (16 to 235 at 8 bits) to the full range of `to_bits`. */
static inline unsigned sample_to_full_range(unsigned value, int from_bits, int to_bits)
{
    const unsigned black = 16u << (from_bits - 8), span = 219u << (from_bits - 8);
    const unsigned level = value < black ? 0 : value - black > span ? span : value - black;
    return (level * ((1u << to_bits) - 1) + span / 2) / span;
}

/* Expands limited-range grey or RGB. Alpha is left alone. */
void convert_to_full_range(sc_picture *picture);

/* Narrows a 16-bit picture, and returns whether any sample was rounded. */
bool convert_to_8_bits(sc_picture *picture);

/* The colour behind transparent pixels, in the channels, depth and range of a picture. */
struct ground {
    unsigned samples[3];
};

struct ground ground_white(const sc_picture *picture);

/* Flattens a packed or planar picture on the ground. Returns whether any was transparent. */
bool convert_flatten(sc_picture *picture, struct ground ground);

/* A copy, to be released with sc_picture_free(); NULL when out of memory. */
sc_picture *convert_grey_to_rgb(const sc_picture *grey);

/* Likewise a copy, with an opaque alpha channel added. */
sc_picture *convert_add_alpha(const sc_picture *picture);

#endif
