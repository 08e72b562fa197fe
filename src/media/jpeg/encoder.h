/* Makes a whole JPEG file in memory. */
#ifndef MEDIA_JPEG_ENCODER_H
#define MEDIA_JPEG_ENCODER_H

#include "media/jpeg/markers.h"
#include "media/still/output.h"

struct jpeg_encoding {
    sc_picture picture;
    bool has_metadata;
    int restart_rows; /* pixel rows between restart markers, a whole number of MCUs; or 0 */

    uint8_t *bytes; /* the caller frees them, after a failure too */
    size_t size;
    char failure[JMSG_LENGTH_MAX]; /* empty on success */
};

/* Encodings of one destination may be made at the same time. */
void jpeg_encode(struct jpeg_encoding *encoding, const struct destination *destination,
                 const struct still_metadata *metadata);

#endif
