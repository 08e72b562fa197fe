/* Comments and IPTC seldom name their encoding. Text is taken as UTF-8 if it is valid as that, and
 * otherwise as Latin-1. */
#ifndef MEDIA_METADATA_UTF8_H
#define MEDIA_METADATA_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline bool is_utf8(const uint8_t *text, size_t size)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    for (size_t at = 0; at < size;) {
        const uint8_t first = text[at++];
        if (first < 0x80)
            continue;
        const size_t more = first >= 0xf0 ? 3 : first >= 0xe0 ? 2 : 1;
        if (first < 0xc0 || first > 0xf4 || size - at < more)
            return false;
        uint32_t code = first & 0x3fu >> more;
        for (size_t i = 0; i < more; i++, at++) {
            if (text[at] >> 6 != 2)
                return false;
            code = code << 6 | (text[at] & 0x3f);
        }
        if (code < least[more] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
            return false;
    }
    return true;
}

#endif
