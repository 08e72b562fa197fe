#ifndef MEDIA_NAME_HASH_H
#define MEDIA_NAME_HASH_H

#include <stdint.h>

/* zlib's CRC-32. Shards and temporary names must agree between machines and versions, so this can
 * never change. */
static inline uint32_t name_hash(const char *name)
{
    uint32_t crc = UINT32_MAX;
    for (; *name; name++) {
        crc ^= (unsigned char)*name;
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return ~crc;
}

#endif
