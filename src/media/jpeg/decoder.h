/* libjpeg's decompressor, fed from an input, with its complaints sorted into damage and oddities.
 */
#ifndef MEDIA_JPEG_DECODER_H
#define MEDIA_JPEG_DECODER_H

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include "media/still/input.h"

/* Why libjpeg was left through `on_stop`. */
enum jpeg_stop {
    JPEG_STOP_FAILED,      /* and that has been reported */
    JPEG_STOP_DAMAGED,     /* while salvaging */
    JPEG_STOP_UNSUPPORTED, /* 12 bits or lossless; nothing has been reported */
};

struct jpeg_decoder {
    struct jpeg_decompress_struct jpeg; /* first, so that callbacks can cast */
    struct jpeg_error_mgr errors;
    struct jpeg_source_mgr source;
    struct jpeg_progress_mgr monitor;
    jmp_buf on_stop;
    enum jpeg_stop stop;
    struct still_input *input;
    JOCTET *buffer;
    int64_t offset, end; /* of the next read, and of the bytes to be used */
    int64_t valid_end;   /* how far the file has been decoded without an error */
    bool has_header, ran_out;
};

/* NULL when out of memory. */
struct jpeg_decoder *jpeg_decoder_new(struct still_input *input);
void jpeg_decoder_free(struct jpeg_decoder *decoder);

/* Starts, or starts again, on the first `size` bytes of the file. `on_stop` must be set. */
void jpeg_decoder_read_header(struct jpeg_decoder *decoder, int64_t size);

#endif
