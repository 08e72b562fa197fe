/* Finds what follows a picture in its file: more pictures, as image2pipe and Netpbm's tools write
 * them, or a maker's trailer. Decoders stop after the first picture, and ignore the rest. */
#ifndef MEDIA_IO_FURTHER_PICTURES_H
#define MEDIA_IO_FURTHER_PICTURES_H

#include "media/bytes.h"
#include "media/format.h"

/* Returns the enum left_out flags for what follows the picture in a regular file. Padding does not
 * count, nor do the gain and depth maps that a JPEG lists as its own. Any bytes are safe. */
unsigned trailer_of(enum format_id kind, struct span file);

/* Sets the offset of a JPEG's first frame header, or 0, and gives whether its picture is whole. */
bool jpeg_find_frame(struct span file, int64_t *frame);

struct pnm_header {
    int64_t width, height, channels, maximum;
    bool is_bitmap, is_text;
    int64_t size; /* of the header */
    int64_t end;  /* of the pixels; 0 if they are text, or too many */
};

/* False if it is invalid. */
bool pnm_read_header(struct span file, struct pnm_header *header);

#endif
