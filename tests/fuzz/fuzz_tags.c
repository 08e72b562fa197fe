/* The same bytes as IPTC, Photoshop resources, a multi-picture index, XMP, a comment and PNG text,
 * on their way to a format that has only XMP. */
#include <stdlib.h>
#include <string.h>

#include "media/metadata/iptc.h"
#include "media/metadata/mpf.h"
#include "media/metadata/text.h"
#include "media/metadata/utf8.h"
#include "media/still/tags.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void require(bool condition)
{
    if (!condition)
        abort();
}

static void fit(struct still_metadata *metadata, size_t size)
{
    const struct still_writer writer = {.takes_xmp = true, .takes_comments = size % 2};
    const struct exif_changes changes = {.made_anonymous = size % 3 == 0, .width = 3, .height = 2};
    require(tags_fit(metadata, &writer, changes, false, &(struct losses){0}));
    require(!metadata->iptc.size);
    require(is_utf8(metadata->xmp.bytes, metadata->xmp.size));
    for (struct text_entry text = {0}; texts_next(&metadata->texts, &text);)
        require(writer.takes_comments && text_is_comment(&text));
    metadata_release(metadata);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    require(mpf_read(span_of_memory(bytes, size)).count <= size);

    struct still_metadata metadata = {0};
    require(photoshop_read_resources(&metadata, bytes, size));
    require(metadata.iptc.size || blob_set(&metadata.iptc, bytes, size));
    require(metadata_add_comment(&metadata, bytes, size));
    fit(&metadata, size);

    static const char *const keywords[] = {"Raw profile type iptc", "Raw profile type APP1",
                                           "XML:com.adobe.xmp", "Author"};
    char *string = size ? strndup((const char *)bytes, size) : NULL;
    for (size_t i = 0; string && i < sizeof keywords / sizeof *keywords; i++) {
        require(
            metadata_add_png_text(&metadata, &(struct text_entry){keywords[i], "", "", string, 0}));
        require(metadata_add_png_text(&metadata, &(struct text_entry){string, "", "", "value", 0}));
        require(metadata_add_comment(&metadata, bytes, size));
        fit(&metadata, size);
    }
    free(string);
    return 0;
}
