#include "media/metadata/utf8.h"

#include <stdlib.h>

bool is_utf8(const uint8_t *text, size_t size)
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
        if (code < least[more] || code > 0x10ffff || (code | 1) == 0xffff ||
            (code >= 0xd800 && code <= 0xdfff))
            return false;
    }
    return true;
}

char *utf8_from(const uint8_t *text, size_t size)
{
    /* From 0x80 on, where Windows-1252 differs from Latin-1. */
    static const uint16_t windows[32] = {
        0x20ac, 0x0081, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
        0x2039, 0x0152, 0x008d, 0x017d, 0x008f, 0x0090, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
        0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0x009d, 0x017e, 0x0178};
    const bool is_valid = is_utf8(text, size);
    char *string = malloc(is_valid ? size + 1 : 3 * size + 1), *to = string;
    if (!string)
        return NULL;
    for (size_t i = 0; i < size; i++) {
        const unsigned code = !is_valid && text[i] >> 5 == 4 ? windows[text[i] - 0x80] : text[i];
        if (!is_valid && code >= 0x80) {
            if (code >= 0x800)
                *to++ = (char)(0xe0 | code >> 12);
            *to++ = (char)(code >= 0x800 ? 0x80 | (code >> 6 & 0x3f) : 0xc0 | code >> 6);
            *to++ = (char)(0x80 | (code & 0x3f));
        } else if (code >= ' ' || code == '\t' || code == '\n' || code == '\r') {
            *to++ = (char)code;
        }
    }
    *to = '\0';
    return string;
}
