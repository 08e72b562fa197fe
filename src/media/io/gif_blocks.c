#include "media/io/gif_blocks.h"

#include <string.h>

#include "media/metadata/text.h"

/* XMP has no sub-blocks, but ends in falling bytes that lead a sub-block reader to its end. */
static const char XMP_START[] = "!\xff\x0bXMP DataXMP";
enum { XMP_START_SIZE = sizeof XMP_START - 1, XMP_TRAILER_SIZE = 258 };

/* GIF_NO_MORE_BYTES past the end. */
static int byte_at(struct span_reader *reader, size_t offset)
{
    reader->offset = (int64_t)offset;
    return span_peek_byte(reader);
}

/* The size of the colour table that the flags of a screen or image descriptor announce. */
static size_t palette_bytes(int flags)
{
    return flags > 0 && flags & 0x80 ? (size_t)6 << (flags & 7) : 0;
}

struct gif_block gif_next_block(struct span_reader *reader)
{
    const size_t start = reader->offset ? (size_t)reader->offset
                                        : GIF_HEADER_BYTES + palette_bytes(byte_at(reader, 10));
    struct gif_block block = {.kind = byte_at(reader, start), .start = start};
    if (block.kind != GIF_EXTENSION && block.kind != GIF_IMAGE) {
        block.end = (size_t)++reader->offset;
        return block;
    }
    if (block.kind == GIF_IMAGE)
        block.pixels_start =
            start + GIF_DESCRIPTOR_BYTES + palette_bytes(byte_at(reader, start + 9));

    /* Sub-blocks follow an image's code size or an extension's label, up to an empty one. */
    size_t offset = block.kind == GIF_IMAGE ? block.pixels_start + 1 : start + 2;
    int length;
    while ((length = byte_at(reader, offset)) > 0)
        offset += 1 + (size_t)length;
    reader->offset++;
    block.end = length == 0 ? offset + 1 : 0;
    return block;
}

struct gif_block gif_next_image(struct span_reader *reader)
{
    struct gif_block block;
    while ((block = gif_next_block(reader)).kind == GIF_EXTENSION)
        continue;
    return block;
}

static bool read_extension(struct still_metadata *metadata, const uint8_t *bytes, size_t size)
{
    enum { COMMENT_LABEL = 0xfe, APPLICATION_LABEL = 0xff };
    if (size > XMP_START_SIZE + XMP_TRAILER_SIZE && !memcmp(bytes, XMP_START, XMP_START_SIZE))
        return blob_set(&metadata->xmp, bytes + XMP_START_SIZE,
                        size - XMP_START_SIZE - XMP_TRAILER_SIZE);
    /* These two extensions hold a loop count, and ImageMagick's note of the usual gamma. */
    if (bytes[1] == APPLICATION_LABEL && size > 11 && memcmp(bytes + 3, "NETSCAPE", 8) != 0 &&
        memcmp(bytes + 3, "ImageMag", 8) != 0)
        metadata->left_out |= LEFT_OUT_APPLICATION_DATA;
    struct blob comment = {0};
    bool kept = true;
    for (size_t at = 2; bytes[1] == COMMENT_LABEL && kept && bytes[at]; at += 1u + bytes[at])
        kept = blob_append(&comment, bytes + at + 1, bytes[at]);
    kept = kept && metadata_add_comment(metadata, comment.bytes, comment.size);
    blob_clear(&comment);
    return kept;
}

bool gif_read_metadata(struct still_metadata *metadata, const uint8_t *file, size_t size)
{
    struct span_reader reader = {.file = span_of_memory(file, size)};
    for (;;) {
        const struct gif_block block = gif_next_block(&reader);
        if (!block.end || (block.kind != GIF_EXTENSION && block.kind != GIF_IMAGE))
            return true;
        if (block.kind == GIF_EXTENSION &&
            !read_extension(metadata, file + block.start, block.end - block.start))
            return false;
    }
}

int gif_write_xmp(struct output_file *file, const struct blob *xmp)
{
    uint8_t trailer[XMP_TRAILER_SIZE] = {1};
    for (int i = 1; i <= UINT8_MAX; i++)
        trailer[i] = (uint8_t)(UINT8_MAX + 1 - i);
    const bool failed = xmp->size && (output_file_write(file, XMP_START, XMP_START_SIZE) ||
                                      output_file_write(file, xmp->bytes, xmp->size) ||
                                      output_file_write(file, trailer, sizeof trailer));
    return failed ? -1 : 0;
}
