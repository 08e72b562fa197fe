/* The same bytes as an EXIF block and as an XMP packet. */
#include <stdlib.h>

#include "media/metadata/exif.h"
#include "media/metadata/orientation.h"
#include "media/metadata/xmp.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void fuzz_exif(struct blob *exif)
{
    struct exif_facts facts;
    const bool transposed = orientation_from_exif(exif->bytes, exif->size).transpose;
    if (!exif_read_facts(exif, &facts) ||
        !exif_refresh(exif, (struct exif_changes){transposed, exif->size % 2, exif->size % 3 == 0,
                                                  exif->size % 5 == 0, 640, 70000}))
        return;
    /* Otherwise a viewer would turn the result a second time. */
    if (!orientation_is_upright(orientation_from_exif(exif->bytes, exif->size)))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct blob copy = {0};
    if (blob_set(&copy, bytes, size))
        fuzz_exif(&copy);
    if (blob_set(&copy, bytes, size) && xmp_remove_stale(copy.bytes, size, size % 2) > size)
        abort();
    blob_clear(&copy);
    return 0;
}
