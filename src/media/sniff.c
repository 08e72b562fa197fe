#include "media/sniff.h"

#include <string.h>

#include "media/still.h"

#define MAGIC(offset, bytes) offset, sizeof(bytes) - 1, bytes

static const struct signature {
    size_t offset, size;
    const char *bytes;
    struct still_kind kind;
} signatures[] = {
    {MAGIC(0, "\xff\xd8\xff"), {"JPEG", &still_jpeg_reader}},
    /* Only the letters, so that libpng can name the damage when the rest is mangled. */
    {MAGIC(1, "PNG"), {"PNG", &still_png_reader}},
    {MAGIC(0, "GIF8"), {"GIF", NULL}},
    {MAGIC(8, "WEBP"), {"WebP", NULL}},
    {MAGIC(0, "II*\0"), {"TIFF", NULL}},
    {MAGIC(0, "MM\0*"), {"TIFF", NULL}},
    {MAGIC(4, "ftypavif"), {"AVIF", NULL}},
    {MAGIC(4, "ftypheic"), {"HEIC", NULL}},
    {MAGIC(4, "ftypheix"), {"HEIC", NULL}},
    {MAGIC(4, "ftypmif1"), {"HEIF", NULL}},
};

const struct still_kind *sniff_still(const uint8_t *head, size_t size)
{
    for (size_t i = 0; i < sizeof signatures / sizeof *signatures; i++) {
        const struct signature *signature = &signatures[i];
        if (size >= signature->offset + signature->size &&
            !memcmp(head + signature->offset, signature->bytes, signature->size))
            return &signature->kind;
    }
    return NULL;
}
