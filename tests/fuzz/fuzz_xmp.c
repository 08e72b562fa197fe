/* An XMP packet. Whatever it is, the result is well formed, within its limit, and has nothing more
 * for a second pass to remove. */
#include <stdlib.h>

#include "media/still/tags.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const struct still_writer writer = {.takes_xmp = true, .max_xmp_size = size % 3 ? 0 : 600};
    const struct exif_changes changes = {
        .made_anonymous = size % 2, .is_only_scaled = size % 5, .width = 3, .height = 2};
    struct still_metadata metadata = {0};
    struct losses losses = {0};
    if (!blob_set(&metadata.xmp, bytes, size))
        abort();
    free(xmp_text(&metadata.xmp, "dc:rights"));
    if (!tags_fit(&metadata, &writer, changes, false, &losses) ||
        !writer_takes(true, writer.max_xmp_size, &metadata.xmp) ||
        losses.left_out & LEFT_OUT_UNREAD_XMP ||
        !tags_fit(&metadata, &writer, changes, false, &losses) ||
        losses.left_out & (LEFT_OUT_MALFORMED_XMP | LEFT_OUT_PRIVATE | LEFT_OUT_PANORAMA))
        abort();
    metadata_release(&metadata);
    return 0;
}
