#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>

#include "media/convert.h"
#include "media/planes.h"
#include "media/still.h"

enum { MARKER_EXIF = JPEG_APP0 + 1, MARKER_ICC = JPEG_APP0 + 2 };

/* Each scan of a progressive file is a pass over the whole picture, however few bytes it has. */
enum { MAX_SCANS = 500 };

/* libjpeg-turbo's fast Huffman decoder only runs while 512 bytes for each block of an MCU are
 * buffered, which with the 4 KiB of jpeg_stdio_src() is a quarter of the time. */
enum { READ_BUFFER_SIZE = 128 * 1024 };

struct jpeg_decoder {
    struct jpeg_decompress_struct jpeg; /* first, so that callbacks can cast */
    struct jpeg_error_mgr errors;
    struct jpeg_source_mgr source;
    struct jpeg_progress_mgr monitor;
    jmp_buf on_failure;
    struct still_input *input;
    JOCTET *buffer;
};

static void on_error(j_common_ptr jpeg)
{
    struct jpeg_decoder *decoder = (struct jpeg_decoder *)jpeg;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    fail_input(decoder->input->reporter, "cannot decode JPEG: %s", message);
    longjmp(decoder->on_failure, 1);
}

/* libjpeg only warns when it has lost pixels and paints them grey. */
static void on_message(j_common_ptr jpeg, int level)
{
    const int code = jpeg->err->msg_code;
    if (level < 0 &&
        (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
        on_error(jpeg);
}

static void limit_scans(j_common_ptr jpeg)
{
    struct jpeg_decoder *decoder = (struct jpeg_decoder *)jpeg;
    if (decoder->jpeg.input_scan_number > MAX_SCANS) {
        fail_input(decoder->input->reporter, "has more than %d progressive scans", MAX_SCANS);
        longjmp(decoder->on_failure, 1);
    }
}

static boolean refill_source(j_decompress_ptr jpeg)
{
    struct jpeg_decoder *decoder = (struct jpeg_decoder *)jpeg;
    const ptrdiff_t count = still_read(decoder->input, decoder->buffer, READ_BUFFER_SIZE);
    if (count < 0)
        longjmp(decoder->on_failure, 1);
    jpeg->src->next_input_byte = decoder->buffer;
    jpeg->src->bytes_in_buffer = (size_t)count;
    return TRUE;
}

static void skip_source(j_decompress_ptr jpeg, long count)
{
    size_t remaining = count > 0 ? (size_t)count : 0;
    while (remaining > jpeg->src->bytes_in_buffer) {
        remaining -= jpeg->src->bytes_in_buffer;
        refill_source(jpeg);
    }
    jpeg->src->next_input_byte += remaining;
    jpeg->src->bytes_in_buffer -= remaining;
}

static void leave_source_alone(j_decompress_ptr jpeg)
{
    (void)jpeg;
}

static bool has_inks(j_decompress_ptr jpeg)
{
    return jpeg->jpeg_color_space == JCS_CMYK || jpeg->jpeg_color_space == JCS_YCCK;
}

static void read_markers(struct still_input *input, j_decompress_ptr jpeg)
{
    static const char exif_prefix[6] = "Exif\0";
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next) {
        if (marker->marker == MARKER_EXIF && marker->data_length >= sizeof exif_prefix &&
            !memcmp(marker->data, exif_prefix, sizeof exif_prefix)) {
            input->orientation = orientation_from_exif(marker->data + sizeof exif_prefix,
                                                       marker->data_length - sizeof exif_prefix);
            break;
        }
    }
    /* Inks become RGB, which their profile does not describe. */
    unsigned size;
    if (!has_inks(jpeg) && jpeg_read_icc_profile(jpeg, &input->metadata.icc.bytes, &size))
        input->metadata.icc.size = size;
}

static int parse_header(struct jpeg_decoder *decoder)
{
    struct still_input *input = decoder->input;
    j_decompress_ptr jpeg = &decoder->jpeg;
    jpeg_create_decompress(jpeg);
    decoder->monitor.progress_monitor = limit_scans;
    decoder->source = (struct jpeg_source_mgr){
        .init_source = leave_source_alone,
        .fill_input_buffer = refill_source,
        .skip_input_data = skip_source,
        .resync_to_restart = jpeg_resync_to_restart,
        .term_source = leave_source_alone,
    };
    jpeg->progress = &decoder->monitor;
    jpeg->src = &decoder->source;
    jpeg_save_markers(jpeg, MARKER_EXIF, 0xffff);
    jpeg_save_markers(jpeg, MARKER_ICC, 0xffff);
    jpeg_read_header(jpeg, TRUE);
    if (jpeg->jpeg_color_space == JCS_UNKNOWN)
        return fail_input(input->reporter, "a JPEG of %d components is not supported",
                          jpeg->num_components);

    input->picture.width = (int)jpeg->image_width;
    input->picture.height = (int)jpeg->image_height;
    read_markers(input, jpeg);
    return 0;
}

static int read_header(struct still_input *input)
{
    struct jpeg_decoder *const decoder = input->decoder = calloc(1, sizeof *decoder);
    if (!decoder || !(decoder->buffer = malloc(READ_BUFFER_SIZE)))
        return fail_no_memory(input->reporter);
    decoder->input = input;
    decoder->jpeg.err = jpeg_std_error(&decoder->errors);
    decoder->errors.error_exit = on_error;
    decoder->errors.emit_message = on_message;
    if (setjmp(decoder->on_failure))
        return -1;
    return parse_header(decoder);
}

/* -1 when chroma is not a whole power of two coarser than luma. */
static int chroma_shift(int luma_sampling, int chroma_sampling)
{
    for (int shift = 0; shift <= 2; shift++)
        if (chroma_sampling << shift == luma_sampling)
            return shift;
    return -1;
}

/* Describes the file's own planes in the picture, if they can be carved as they are. */
static bool describe_planes(struct still_input *input, j_decompress_ptr jpeg)
{
    if (jpeg->jpeg_color_space != JCS_YCbCr)
        return false;
    const jpeg_component_info *luma = &jpeg->comp_info[0], *cb = luma + 1, *cr = luma + 2;
    const int shift_x = chroma_shift(luma->h_samp_factor, cb->h_samp_factor);
    const int shift_y = chroma_shift(luma->v_samp_factor, cb->v_samp_factor);
    if (shift_x < 0 || shift_y < 0 || cb->h_samp_factor != cr->h_samp_factor ||
        cb->v_samp_factor != cr->v_samp_factor)
        return false;

    /* Mirroring would move a partly used chroma sample to the near edge, shifting the colours. */
    sc_picture *picture = &input->picture;
    if (!orientation_is_upright(input->orientation) &&
        (picture->width % (1 << shift_x) || picture->height % (1 << shift_y)))
        return false;

    picture->colour = SC_YCBCR;
    picture->chroma_shift_x = shift_x;
    picture->chroma_shift_y = shift_y;
    return true;
}

static int round_up(int value, int step)
{
    return (value + step - 1) / step * step;
}

/* The inverse DCT writes straight into the planes, which are padded to whole MCUs for it. */
static int decode_planes(struct still_input *input, j_decompress_ptr jpeg)
{
    const sc_picture *picture = &input->picture;
    const int mcu_height = jpeg->max_v_samp_factor * DCTSIZE;
    if (still_allocate(input, round_up(picture->width, jpeg->max_h_samp_factor * DCTSIZE),
                       round_up(picture->height, mcu_height)))
        return -1;
    jpeg->raw_data_out = TRUE;
    jpeg_start_decompress(jpeg);

    JSAMPROW rows[3][MAX_SAMP_FACTOR * DCTSIZE];
    JSAMPARRAY planes[3] = {rows[0], rows[1], rows[2]};
    for (int mcu_row = 0; jpeg->output_scanline < jpeg->output_height; mcu_row++) {
        for (int c = 0; c < 3; c++) {
            const int count = jpeg->comp_info[c].v_samp_factor * DCTSIZE;
            for (int i = 0; i < count; i++)
                rows[c][i] = picture_row(picture, c, mcu_row * count + i);
        }
        jpeg_read_raw_data(jpeg, planes, (JDIMENSION)mcu_height);
    }
    return 0;
}

static int decode_packed(struct still_input *input, j_decompress_ptr jpeg)
{
    sc_picture *picture = &input->picture;
    jpeg->out_color_space = has_inks(jpeg) ? JCS_CMYK : jpeg->jpeg_color_space;
    picture->colour = jpeg->out_color_space == JCS_GRAYSCALE ? SC_GREY
                      : jpeg->out_color_space == JCS_YCbCr   ? SC_YCBCR
                                                             : SC_RGB;
    picture->flags = SC_PACKED | (has_inks(jpeg) ? SC_ALPHA : 0);
    if (still_allocate(input, picture->width, picture->height))
        return -1;

    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = picture_row(picture, 0, (int)jpeg->output_scanline);
        jpeg_read_scanlines(jpeg, &row, 1);
    }
    if (has_inks(jpeg))
        convert_cmyk_to_rgb(picture, jpeg->saw_Adobe_marker);
    return 0;
}

static void record_coding(struct jpeg_coding *coding, j_decompress_ptr jpeg)
{
    if (has_inks(jpeg))
        return;
    for (int c = 0; c < jpeg->num_components; c++) {
        const jpeg_component_info *component = &jpeg->comp_info[c];
        if (!component->quant_table) /* no scan had this component */
            return;
        coding->components[c].sampling_x = component->h_samp_factor;
        coding->components[c].sampling_y = component->v_samp_factor;
        for (int i = 0; i < DCTSIZE2; i++)
            coding->components[c].quantisation[i] = component->quant_table->quantval[i];
    }
    coding->component_count = jpeg->num_components;
}

static int decode(struct still_input *input, j_decompress_ptr jpeg, bool allow_planes)
{
    input->picture.depth = 8;
    const bool planar = allow_planes && describe_planes(input, jpeg);
    if (planar ? decode_planes(input, jpeg) : decode_packed(input, jpeg))
        return -1;
    record_coding(&input->metadata.jpeg, jpeg);
    return 0;
}

static int read_pixels(struct still_input *input, bool allow_planes)
{
    struct jpeg_decoder *decoder = input->decoder;
    if (setjmp(decoder->on_failure))
        return -1;
    return decode(input, &decoder->jpeg, allow_planes);
}

static void close_decoder(void *opaque)
{
    struct jpeg_decoder *decoder = opaque;
    jpeg_destroy_decompress(&decoder->jpeg);
    free(decoder->buffer);
    free(decoder);
}

const struct still_reader still_jpeg_reader = {
    .format = FORMAT_JPEG,
    .read_header = read_header,
    .read_pixels = read_pixels,
    .close = close_decoder,
};
