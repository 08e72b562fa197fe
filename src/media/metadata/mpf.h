/* The Multi-Picture Format index, by which a JPEG lists the pictures that are appended to it. */
#ifndef MEDIA_METADATA_MPF_H
#define MEDIA_METADATA_MPF_H

#include "media/bytes.h"

struct mpf_index {
    unsigned count;
    unsigned left_out; /* of enum left_out: all but the first and its previews */
};

/* `segment` starts with the TIFF header. */
struct mpf_index mpf_read(struct span segment);

#endif
