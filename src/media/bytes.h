/* Unsigned numbers and sizes, as files store them. */
#ifndef MEDIA_BYTES_H
#define MEDIA_BYTES_H

#include <stdbool.h>
#include <stdint.h>

/* Of up to eight bytes. */
static inline uint64_t number_at(const uint8_t *bytes, int size, bool is_big_endian)
{
    uint64_t number = 0;
    for (int i = 0; i < size; i++)
        number = number << 8 | bytes[is_big_endian ? i : size - 1 - i];
    return number;
}

/* These two are for up to four. */
static inline uint32_t big_endian_at(const uint8_t *bytes, int size)
{
    return (uint32_t)number_at(bytes, size, true);
}

static inline uint32_t little_endian_at(const uint8_t *bytes, int size)
{
    return (uint32_t)number_at(bytes, size, false);
}

#endif
