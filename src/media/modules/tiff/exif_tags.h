/* Between the tags of a TIFF file and the block of EXIF that other formats carry. libtiff knows
 * only some EXIF tags, and rounds their fractions, so the EXIF and GPS directories go around it. */
#ifndef MEDIA_TIFF_EXIF_TAGS_H
#define MEDIA_TIFF_EXIF_TAGS_H

#include "media/modules/tiff/client.h"
#include "media/still/input.h"

/* Gathers the first page's descriptive tags into the input's metadata. */
int exif_tags_read(struct still_input *input);

/* `file` is a classic TIFF in the block's byte order, of which only the header is written. */
bool exif_tags_write(struct tiff_file *file, const struct blob *exif);

#endif
