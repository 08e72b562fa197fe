#include "media/modules/jxl/boxes.h"

#include <stdlib.h>
#include <string.h>

#include <jxl/decode.h>

#include "media/io/boxes.h"

/* Brotli can make a box of any size out of a few bytes. */
enum { MAX_BOX_SIZE = 16 << 20 };

struct open_box {
    uint8_t *buffer;
    bool is_open, is_exif;
};

static int close_box(struct still_input *input, JxlDecoder *decoder, struct open_box *box)
{
    if (!box->is_open)
        return 0;
    box->is_open = false;
    const size_t size = MAX_BOX_SIZE - JxlDecoderReleaseBoxBuffer(decoder);
    /* The codestream has its own orientation, so that in the EXIF is not used. */
    return box->is_exif ? still_keep_exif_box(input, box->buffer, size)
                        : still_keep(input, &input->metadata.xmp, box->buffer, size);
}

static unsigned left_out_with(const struct box *type)
{
    return box_is_among(type, "JXL ftypjxlljxlijxlcjxlpjbrdfreeExifxml ") ? 0
           : box_is(type, "jumb")                                         ? LEFT_OUT_CREDENTIALS
           : box_is(type, "jhgm")                                         ? LEFT_OUT_GAIN_MAP
                                  : LEFT_OUT_APPLICATION_DATA;
}

static int open_box(struct still_input *input, JxlDecoder *decoder, struct open_box *box,
                    bool *was_jpeg)
{
    JxlBoxType type;
    if (JxlDecoderGetBoxType(decoder, type, JXL_TRUE))
        return 0;
    *was_jpeg |= !memcmp(type, "jbrd", 4);
    input->metadata.left_out |=
        left_out_with(&(struct box){.id = big_endian_at((const uint8_t *)type, 4)});
    box->is_exif = !memcmp(type, "Exif", 4);
    const struct blob *kept = box->is_exif ? &input->metadata.exif : &input->metadata.xmp;
    if ((!box->is_exif && memcmp(type, "xml ", 4) != 0) || kept->size)
        return 0;
    if (!box->buffer && !(box->buffer = malloc(MAX_BOX_SIZE)))
        return fail_no_memory(input->reporter);
    box->is_open = !JxlDecoderSetBoxBuffer(decoder, box->buffer, MAX_BOX_SIZE);
    return 0;
}

int jxl_read_boxes(struct still_input *input, const uint8_t *file, bool *was_jpeg)
{
    const size_t size = (size_t)input->source->size;
    *was_jpeg = false;
    if (JxlSignatureCheck(file, size) != JXL_SIG_CONTAINER)
        return 0;
    JxlDecoder *decoder = JxlDecoderCreate(NULL);
    if (!decoder)
        return fail_no_memory(input->reporter);
    JxlDecoderSubscribeEvents(decoder, JXL_DEC_BOX);
    JxlDecoderSetDecompressBoxes(decoder, JXL_TRUE);
    JxlDecoderSetInput(decoder, file, size);
    JxlDecoderCloseInput(decoder);
    struct open_box box = {0};
    int status = 0;
    for (JxlDecoderStatus event = JXL_DEC_BOX; !status && event == JXL_DEC_BOX;) {
        event = JxlDecoderProcessInput(decoder);
        if (event == JXL_DEC_BOX_NEED_MORE_OUTPUT)
            status = fail_input(input->reporter, "its metadata is larger than %d MB",
                                MAX_BOX_SIZE >> 20);
        else if (close_box(input, decoder, &box) ||
                 (event == JXL_DEC_BOX && open_box(input, decoder, &box, was_jpeg)))
            status = -1;
    }
    JxlDecoderDestroy(decoder);
    free(box.buffer);
    return status;
}
