/* Metadata in a JPEG's marker segments. Errors of libjpeg's go through its error handler. */
#ifndef MEDIA_JPEG_MARKERS_H
#define MEDIA_JPEG_MARKERS_H

#include <stdio.h>

#include <jpeglib.h>

#include "media/metadata/metadata.h"

enum { MARKER_SIZE = 2 };

/* The room in one segment, or in 255 of them, after the prefix. */
enum {
    JPEG_MAX_SEGMENT_SIZE = 65533,
    JPEG_MAX_EXIF_SIZE = JPEG_MAX_SEGMENT_SIZE - 6,
    JPEG_MAX_XMP_SIZE = JPEG_MAX_SEGMENT_SIZE - 29,
    JPEG_MAX_IPTC_SIZE = JPEG_MAX_SEGMENT_SIZE - 27,
    JPEG_MAX_ICC_SIZE = 255 * (JPEG_MAX_SEGMENT_SIZE - 14),
};

/* Call these before and after jpeg_read_header(). The second gives false when out of memory. */
void markers_enable(j_decompress_ptr jpeg);
bool markers_read(struct still_metadata *metadata, j_decompress_ptr jpeg);

/* Call these before and after jpeg_start_compress(). */
void markers_set_density(j_compress_ptr jpeg, struct density density);
void markers_write(j_compress_ptr jpeg, const struct still_metadata *metadata);

#endif
