#include "media/metadata/mpf.h"

#include "media/bytes.h"

enum { HEADER_SIZE = 8, FIELD_SIZE = 12, ENTRIES_TAG = 0xb002, ENTRY_SIZE = 16, PREVIEW_CLASS = 1 };

bool mpf_lists_further_pictures(const uint8_t *index, size_t size)
{
    if (size < HEADER_SIZE)
        return false;
    const bool big_endian = index[0] == 'M';
    uint64_t field = number_at(index + 4, 4, big_endian) + 2;
    while (field + FIELD_SIZE <= size && number_at(index + field, 2, big_endian) != ENTRIES_TAG)
        field += FIELD_SIZE;
    if (field + FIELD_SIZE > size)
        return false;
    const uint64_t first = number_at(index + field + 8, 4, big_endian);
    const uint64_t end = first + number_at(index + field + 4, 4, big_endian);
    for (uint64_t entry = first + ENTRY_SIZE; entry < end && entry + 4 <= size; entry += ENTRY_SIZE)
        if ((number_at(index + entry, 4, big_endian) >> 16 & 0xff) != PREVIEW_CLASS)
            return true;
    return false;
}
