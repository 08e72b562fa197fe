/* Single samples of 8 to 16 bits, for layouts that no library converts. */
#ifndef MEDIA_SAMPLES_H
#define MEDIA_SAMPLES_H

#include <stdbool.h>

#include "media/planes.h"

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

/* Between depths of at most 16 bits. It rounds, so narrowing undoes widening exactly. */
static inline unsigned sample_rescale(unsigned value, int from_bits, int to_bits)
{
    const unsigned from = (1u << from_bits) - 1, to = (1u << to_bits) - 1;
    return from == to ? value : (value * to + from / 2) / from;
}

/* Turns colours that were multiplied by their alpha into straight ones. */
void samples_unpremultiply(sc_picture *picture);

/* Whether a picture is opaque grey with nothing but black and white. */
bool samples_are_bilevel(const sc_picture *picture);

#endif
