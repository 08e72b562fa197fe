#include "media/metadata/mpf.h"

#include "media/metadata/ifd.h"

enum { ENTRIES_TAG = 0xb002, ENTRY_SIZE = 16, PREVIEW_CLASS = 1 };

struct mpf_index mpf_read(struct span segment)
{
    const struct ifd ifd = ifd_first(segment);
    const struct span entries = ifd_find(ifd, ENTRIES_TAG).value;
    struct mpf_index index = {.count = (unsigned)(span_size(entries) / ENTRY_SIZE)};
    for (uint64_t i = 1; i < index.count; i++)
        index.has_further_pictures |=
            (span_number(entries, i * ENTRY_SIZE, 4, ifd.big_endian) >> 16 & 0xff) != PREVIEW_CLASS;
    return index;
}
