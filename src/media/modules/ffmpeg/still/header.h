/* What FFmpeg does not tell of a still: its size before it is decoded, and whether it is whole. */
#ifndef MEDIA_FFMPEG_STILL_HEADER_H
#define MEDIA_FFMPEG_STILL_HEADER_H

#include "media/format.h"
#include "media/metadata/metadata.h"

struct still_header {
    int64_t width, height;
    bool cut_short;
    /* Bytes that would make a file that is cut short acceptable to the decoder. */
    int64_t missing_bytes;
    bool is_text, has_comment;
    int bits; /* in a sample; 0: whatever the decoder gives */
    bool lossless;
    struct density density;
    size_t icc_offset, icc_size;
};

/* For GIF, BMP, PNM and JPEG. False if the file has no size; `cut_short` may then say why. */
bool still_header_parse(struct still_header *header, enum format_id format, const uint8_t *file,
                        size_t size);

#endif
