/* The metadata in a JPEG XL container, which may follow the pixels and may be compressed. */
#ifndef MEDIA_JXL_BOXES_H
#define MEDIA_JXL_BOXES_H

#include "media/still/input.h"

/* `file` is the whole input. Clears the metadata's `lossless` if that is a recompressed JPEG.
 * Damage is left for the decoding of the pixels to find. */
int jxl_read_boxes(struct still_input *input, const uint8_t *file);

#endif
