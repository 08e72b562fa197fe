#include "media/metadata/mpf.h"

#include "media/metadata/ifd.h"
#include "media/metadata/metadata.h"

enum { ENTRIES_TAG = 0xb002, ENTRY_SIZE = 16 };
enum { PREVIEW_CLASS = 1, VIEW_CLASS = 2, PRIMARY_CLASS = 3 };

struct mpf_index mpf_read(struct span segment)
{
    const struct ifd ifd = ifd_first(segment);
    const struct span entries = ifd_find(ifd, ENTRIES_TAG).value;
    struct mpf_index index = {.count = (unsigned)(span_size(entries) / ENTRY_SIZE)};
    for (uint64_t i = 1; i < index.count; i++) {
        const uint64_t class = span_number(entries, i * ENTRY_SIZE, 4, ifd.big_endian) >> 16 & 0xff;
        if (class != PREVIEW_CLASS)
            index.left_out |= class == VIEW_CLASS || class == PRIMARY_CLASS
                                  ? LEFT_OUT_PICTURES
                                  : LEFT_OUT_AUXILIARY_PICTURES;
    }
    return index;
}
