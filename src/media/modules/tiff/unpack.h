/* From TIFF's many kinds of sample to the 8 or 16 bits of a picture. */
#ifndef MEDIA_TIFF_UNPACK_H
#define MEDIA_TIFF_UNPACK_H

#include <stdbool.h>
#include <stdint.h>

struct sample_type {
    uint16_t format; /* SAMPLEFORMAT_* */
    uint16_t bits;
};

bool unpack_knows(struct sample_type type);

/* The bits in what unpack_samples() gives: those of the type, up to 16. */
static inline int unpacked_bits(struct sample_type type)
{
    return type.bits < 16 ? type.bits : 16;
}

/* Takes a row as libtiff decodes it. Floating-point numbers are clipped to the range 0 to 1. */
void unpack_samples(uint16_t *out, const uint8_t *row, int count, struct sample_type type);

#endif
