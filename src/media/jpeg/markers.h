/* Metadata in a JPEG's marker segments. Errors of libjpeg's go through its error handler. */
#ifndef MEDIA_JPEG_MARKERS_H
#define MEDIA_JPEG_MARKERS_H

#include <stdio.h>

#include <jpeglib.h>

#include "media/still/input.h"

/* Before and after jpeg_read_header(). */
void markers_enable(j_decompress_ptr jpeg);
int markers_read(struct still_input *input, j_decompress_ptr jpeg);

/* Before and after jpeg_start_compress(). */
void markers_set_density(j_compress_ptr jpeg, struct density density);
void markers_write(j_compress_ptr jpeg, const struct still_metadata *metadata,
                   struct reporter *reporter);

#endif
