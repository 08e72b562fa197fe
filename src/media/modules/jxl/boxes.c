#include "media/modules/jxl/boxes.h"

#include <stdlib.h>

#include <jxl/decode.h>

#include "media/io/boxes.h"

/* Brotli can make a box of any size out of a few bytes. */
enum { MAX_BOX_SIZE = 16 << 20 };

/* Notes what the current box says of the file, and gives the block that it is to fill, or NULL. */
static struct blob *note_box(struct still_metadata *metadata, JxlDecoder *decoder)
{
    JxlBoxType type;
    if (JxlDecoderGetBoxType(decoder, type, JXL_TRUE))
        return NULL;
    const struct box box = {.id = big_endian_at((const uint8_t *)type, 4)};
    if (box_is_among(&box, "Exifxml ")) {
        struct blob *block = box_is(&box, "Exif") ? &metadata->exif : &metadata->xmp;
        return block->size ? NULL : block;
    }
    if (box_is(&box, "jbrd")) /* the file is a recompressed JPEG */
        metadata->lossless = false;
    else if (box_is(&box, "jumb"))
        metadata->left_out |= LEFT_OUT_CREDENTIALS;
    else if (box_is(&box, "jhgm"))
        metadata->left_out |= LEFT_OUT_GAIN_MAP;
    else if (!box_is_among(&box, "JXL ftypjxlljxlijxlcjxlpfree"))
        metadata->left_out |= LEFT_OUT_APPLICATION_DATA;
    return NULL;
}

/* `buffer` starts as NULL, and the caller frees it. A box is complete when the next event comes. */
static int read_boxes(struct still_input *input, JxlDecoder *decoder, uint8_t **buffer)
{
    for (JxlDecoderStatus event = JxlDecoderProcessInput(decoder); event == JXL_DEC_BOX;) {
        struct blob *block = note_box(&input->metadata, decoder);
        if (block && !*buffer && !(*buffer = malloc(MAX_BOX_SIZE)))
            return fail_no_memory(input->reporter);
        const bool is_wanted = block && !JxlDecoderSetBoxBuffer(decoder, *buffer, MAX_BOX_SIZE);
        event = JxlDecoderProcessInput(decoder);
        if (event == JXL_DEC_BOX_NEED_MORE_OUTPUT)
            return fail_input(input->reporter, "its metadata is larger than %d MB",
                              MAX_BOX_SIZE >> 20);
        if (!is_wanted)
            continue;
        const size_t size = MAX_BOX_SIZE - JxlDecoderReleaseBoxBuffer(decoder);
        /* The codestream has its own orientation, so that in the EXIF is not used. */
        if (block == &input->metadata.exif ? still_keep_exif_box(input, *buffer, size)
                                           : still_keep(input, block, *buffer, size))
            return -1;
    }
    return 0;
}

int jxl_read_boxes(struct still_input *input, const uint8_t *file)
{
    const size_t size = (size_t)input->source->size;
    if (JxlSignatureCheck(file, size) != JXL_SIG_CONTAINER)
        return 0;
    JxlDecoder *decoder = JxlDecoderCreate(NULL);
    if (!decoder)
        return fail_no_memory(input->reporter);
    JxlDecoderSubscribeEvents(decoder, JXL_DEC_BOX);
    JxlDecoderSetDecompressBoxes(decoder, JXL_TRUE);
    JxlDecoderSetInput(decoder, file, size);
    JxlDecoderCloseInput(decoder);
    uint8_t *buffer = NULL;
    const int status = read_boxes(input, decoder, &buffer);
    JxlDecoderDestroy(decoder);
    free(buffer);
    return status;
}
