#include "media/io/gif_blocks.h"

#include <string.h>
#include <unistd.h>

#include "media/metadata/text.h"

/* XMP is not cut into sub-blocks. A trailer of falling bytes leads a reader that takes it for some
 * to the end of the extension, wherever it lands. */
static const char XMP_START[] = "!\xff\x0bXMP DataXMP";
enum { XMP_START_SIZE = sizeof XMP_START - 1, XMP_TRAILER_SIZE = 258 };

/* GIF_NO_MORE_BYTES past the end. */
static int byte_at(struct gif_walker *walker, size_t offset)
{
    if (offset < walker->window_start || offset >= walker->window_end) {
        const ssize_t count = walker->fd < 0 ? 0
                                             : pread(walker->fd, walker->buffer,
                                                     sizeof walker->buffer, (off_t)offset);
        if (count <= 0)
            return GIF_NO_MORE_BYTES;
        walker->window_start = offset;
        walker->window_end = offset + (size_t)count;
    }
    return walker->window[offset - walker->window_start];
}

/* The size of the colour table that the flags of a screen or image descriptor announce. */
static size_t palette_bytes(int flags)
{
    return flags > 0 && flags & 0x80 ? (size_t)6 << (flags & 7) : 0;
}

void gif_walk_memory(struct gif_walker *walker, const uint8_t *bytes, size_t size)
{
    *walker = (struct gif_walker){.window = bytes, .window_end = size, .fd = -1};
    walker->next = GIF_HEADER_BYTES + palette_bytes(byte_at(walker, 10));
}

void gif_walk_file(struct gif_walker *walker, int fd)
{
    *walker = (struct gif_walker){.window = walker->buffer, .fd = fd};
    walker->next = GIF_HEADER_BYTES + palette_bytes(byte_at(walker, 10));
}

struct gif_block gif_next_block(struct gif_walker *walker)
{
    const size_t start = walker->next;
    struct gif_block block = {.kind = byte_at(walker, start), .start = start};
    if (block.kind != GIF_EXTENSION && block.kind != GIF_IMAGE) {
        block.end = ++walker->next;
        return block;
    }
    if (block.kind == GIF_IMAGE)
        block.pixels_start =
            start + GIF_DESCRIPTOR_BYTES + palette_bytes(byte_at(walker, start + 9));

    /* Sub-blocks follow an image's code size or an extension's label, and an empty one ends them.
     */
    size_t offset = block.kind == GIF_IMAGE ? block.pixels_start + 1 : start + 2;
    int length;
    while ((length = byte_at(walker, offset)) > 0)
        offset += 1 + (size_t)length;
    walker->next = offset + 1;
    block.end = length == 0 ? walker->next : 0;
    return block;
}

static bool read_extension(struct still_metadata *metadata, const uint8_t *bytes, size_t size)
{
    enum { COMMENT_LABEL = 0xfe, APPLICATION_LABEL = 0xff };
    if (size > XMP_START_SIZE + XMP_TRAILER_SIZE && !memcmp(bytes, XMP_START, XMP_START_SIZE))
        return blob_set(&metadata->xmp, bytes + XMP_START_SIZE,
                        size - XMP_START_SIZE - XMP_TRAILER_SIZE);
    /* These two hold a loop count, and ImageMagick's note of the usual gamma. */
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
    struct gif_walker walker;
    gif_walk_memory(&walker, file, size);
    for (;;) {
        const struct gif_block block = gif_next_block(&walker);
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
    return xmp->size && (output_file_write(file, XMP_START, XMP_START_SIZE) ||
                         output_file_write(file, xmp->bytes, xmp->size) ||
                         output_file_write(file, trailer, sizeof trailer))
               ? -1
               : 0;
}
