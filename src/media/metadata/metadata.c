#include "media/metadata/metadata.h"

#include <stdlib.h>
#include <string.h>

bool blob_set(struct blob *blob, const void *bytes, size_t size)
{
    uint8_t *copy = NULL;
    if (size) {
        if (!(copy = malloc(size)))
            return false;
        memcpy(copy, bytes, size);
    }
    free(blob->bytes);
    *blob = (struct blob){copy, size};
    return true;
}

bool blob_set_exif(struct blob *blob, const uint8_t *bytes, size_t size)
{
    return size >= 6 && !memcmp(bytes, "Exif\0", 6) ? blob_set(blob, bytes + 6, size - 6)
                                                    : blob_set(blob, bytes, size);
}

void blob_clear(struct blob *blob)
{
    free(blob->bytes);
    *blob = (struct blob){0};
}

bool blob_append(struct blob *blob, const void *bytes, size_t size)
{
    if (!size)
        return true;
    uint8_t *grown = realloc(blob->bytes, blob->size + size);
    if (!grown)
        return false;
    memcpy(grown + blob->size, bytes, size);
    *blob = (struct blob){grown, blob->size + size};
    return true;
}

size_t metadata_tag_bytes(const struct still_metadata *metadata)
{
    return metadata->exif.size + metadata->xmp.size + metadata->iptc.size + metadata->texts.size;
}

bool metadata_copy(struct still_metadata *copy, const struct still_metadata *metadata)
{
    *copy = *metadata;
    copy->icc = copy->exif = copy->xmp = copy->iptc = copy->texts = (struct blob){0};
    return blob_set(&copy->icc, metadata->icc.bytes, metadata->icc.size) &&
           blob_set(&copy->exif, metadata->exif.bytes, metadata->exif.size) &&
           blob_set(&copy->xmp, metadata->xmp.bytes, metadata->xmp.size) &&
           blob_set(&copy->iptc, metadata->iptc.bytes, metadata->iptc.size) &&
           blob_set(&copy->texts, metadata->texts.bytes, metadata->texts.size);
}

void metadata_release(struct still_metadata *metadata)
{
    blob_clear(&metadata->icc);
    blob_clear(&metadata->exif);
    blob_clear(&metadata->xmp);
    blob_clear(&metadata->iptc);
    blob_clear(&metadata->texts);
}
