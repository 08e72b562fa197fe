/* The edit that lets an old libheif read the HEIC of iOS 18. */
#include <stdlib.h>

#include "media/metadata/metadata.h"
#include "media/modules/heif/tone_map.c"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    /* Chance would take long to list such an item, so the bytes are also tried after one. */
    static const char items[] = "\0\0\0\0"
                                "\0\0\0\x22iinf\0\0\0\0\0\1"
                                "\0\0\0\x14infe\2\0\0\0\0\1\0\0tmap";
    struct blob meta = {0};
    if (!blob_set(&meta, bytes, size))
        return 0;
    if (!tone_map_detach(meta.bytes, size) && size && memcmp(meta.bytes, bytes, size) != 0)
        abort();
    if (blob_set(&meta, items, sizeof items - 1) && blob_append(&meta, bytes, size) &&
        !tone_map_detach(meta.bytes, meta.size))
        abort();
    blob_clear(&meta);
    return 0;
}
