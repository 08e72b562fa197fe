#ifndef MEDIA_TIFF_DECODER_H
#define MEDIA_TIFF_DECODER_H

#include "media/modules/tiff/client.h"
#include "media/still/input.h"

extern const struct still_reader still_tiff_reader;

struct tiff_decoder {
    struct tiff_file file; /* first, so that a decoder can be cast to it */
    int mask_directory;    /* of the first page's transparency mask; 0: none */
};

/* Decodes the first page, which is current, into input->picture. */
int tiff_decode_pixels(struct still_input *input);

#endif
