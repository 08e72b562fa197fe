/* An EXIF block, on its way to a format that has EXIF or only XMP. */
#include <stdlib.h>

#include "media/metadata/exif.h"
#include "media/metadata/orientation.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct blob exif = {0};
    struct xmp xmp;
    if (!xmp_open(&xmp, &exif, false) || !blob_set(&exif, bytes, size))
        abort();
    exif_add_credit_to_xmp(&exif, &xmp);
    xmp_close(&xmp);
    exif_density(&exif);
    exif_is_adobe_rgb(&exif);
    const struct exif_changes changes = {
        .transposed = orientation_from_exif(bytes, size).transpose,
        .made_srgb = size % 2,
        .made_square = size % 3 == 0,
        .made_anonymous = size % 5 == 0,
        .width = 640,
        .height = 70000,
    };
    /* Otherwise a viewer would turn the result a second time. */
    if (exif_refresh(&exif, changes, &(unsigned){0}) &&
        !orientation_is_upright(orientation_from_exif(exif.bytes, exif.size)))
        abort();
    blob_clear(&exif);
    return 0;
}
