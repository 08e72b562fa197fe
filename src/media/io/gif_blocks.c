#include "media/io/gif_blocks.h"

#include <unistd.h>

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
