/* Walks the blocks of a GIF, in memory or in a file. Any bytes are safe. */
#ifndef MEDIA_IO_GIF_BLOCKS_H
#define MEDIA_IO_GIF_BLOCKS_H

#include "media/bytes.h"
#include "media/io/output_file.h"
#include "media/metadata/metadata.h"

enum { GIF_HEADER_BYTES = 13, GIF_DESCRIPTOR_BYTES = 10 };
enum { GIF_NO_MORE_BYTES = -1, GIF_EXTENSION = '!', GIF_IMAGE = ',', GIF_TRAILER = ';' };

struct gif_block {
    int kind; /* its first byte; one that starts no extension or image is a block by itself */
    size_t start, end;   /* `end` is 0 if the file ends inside the block */
    size_t pixels_start; /* of an image: where its LZW data begins */
};

/* A reader at offset 0 starts with the first block. */
struct gif_block gif_next_block(struct span_reader *reader);
/* Likewise, but skips extensions. */
struct gif_block gif_next_image(struct span_reader *reader);

/* Takes comments and XMP, and notes other extensions as left out. False when out of memory. */
bool gif_read_metadata(struct still_metadata *metadata, const uint8_t *file, size_t size);
/* Writes the extension for a packet, unless that is empty. */
int gif_write_xmp(struct output_file *file, const struct blob *xmp);

/* A GIF's header gives the width of a pixel in 64ths of its height, less 15, or 0. */
static inline struct density gif_density(const uint8_t *header)
{
    const struct density density = {64, header[12] + 15, .is_relative = true};
    return header[12] && density.x != density.y ? density : (struct density){0};
}

#endif
