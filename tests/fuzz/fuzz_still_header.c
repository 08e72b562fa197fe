/* The headers of the stills that FFmpeg decodes: GIF, BMP, PNM and the rarer kinds of JPEG. */
#include <stdlib.h>

#include "media/io/gif_blocks.h"
#include "media/modules/ffmpeg/still/header.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void require(bool condition)
{
    if (!condition)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const enum format_id formats[] = {FORMAT_GIF, FORMAT_BMP, FORMAT_PNM, FORMAT_JPEG};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        struct still_header header;
        if (!still_header_parse(&header, formats[i], bytes, size))
            continue;
        /* The reader pads the file by the one, and copies from it by the other. */
        require(header.missing_bytes >= 0 && (header.cut_short || !header.missing_bytes));
        require(header.icc_offset <= size && header.icc_size <= size - header.icc_offset);
    }
    struct still_metadata metadata = {0};
    require(gif_read_metadata(&metadata, bytes, size));
    metadata_release(&metadata);
    return 0;
}
