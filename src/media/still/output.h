/* Writing a photo: what the writer of a format provides, and the conversion to what it takes. */
#ifndef MEDIA_STILL_OUTPUT_H
#define MEDIA_STILL_OUTPUT_H

#include "core/picture.h"
#include "media/io/destination.h"
#include "media/metadata/exif.h"

/* Every writer takes packed 8-bit RGB. The flow converts what else it does not take, and warns of
 * any loss. Colours that it can describe neither by profile nor by code points become sRGB. */
struct still_writer {
    bool takes_grey, takes_ycbcr, takes_alpha, takes_16_bits;
    bool takes_icc, takes_cicp, takes_png_colour, takes_exif, takes_xmp;
    int max_side;
    int (*write)(const struct destination *destination, const sc_picture *picture,
                 const struct still_metadata *metadata);
};

/* Converts the picture and the metadata, in place, to what the destination's writer takes, and
 * writes them. `changes` are those since the metadata was read. */
int still_write(const struct destination *destination, sc_picture *picture,
                struct still_metadata *metadata, struct exif_changes changes);

#endif
