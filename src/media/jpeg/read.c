/* Reads a JPEG with libjpeg, whose complaints are sorted into damage and harmless oddities. */
#include <errno.h>
#include <setjmp.h>
#include <sys/mman.h>
#include <unistd.h>

#include "media/jpeg/codec.h"
#include "media/jpeg/markers.h"
#include "media/module.h"
#include "platform/platform.h"

#include <jerror.h> /* must follow jpeglib.h */

/* Each scan of a progressive file is a pass over the whole picture, however few bytes it has. */
enum { MAX_SCANS = 500 };

enum { MARKER_LOSSLESS_FRAME = 0xc3 };

/* Why libjpeg jumped to `on_stop`. */
enum jpeg_stop {
    JPEG_STOP_FAILED,      /* the failure has been reported */
    JPEG_STOP_DAMAGED,     /* while salvaging */
    JPEG_STOP_UNSUPPORTED, /* 12 bits or lossless; nothing has been reported */
};

/* libjpeg-turbo's fast Huffman decoder only runs while 512 bytes for each block of an MCU are
 * buffered, which with the 4 KiB of jpeg_stdio_src() is a quarter of the time. */
enum { READ_BUFFER_SIZE = 128 * 1024 };

/* The coefficients of a component, which a file of several scans holds until the last is read. */
struct jvirt_barray_control {
    JBLOCKARRAY rows;
    void *pages;
    size_t size;
};

struct jpeg_decoder {
    struct jpeg_decompress_struct jpeg; /* first, so that callbacks can cast */
    struct jpeg_error_mgr errors;
    struct jpeg_source_mgr source;
    struct jpeg_progress_mgr monitor;
    jmp_buf on_stop;
    enum jpeg_stop stop;
    struct still_input *input;
    int64_t offset, end; /* of the next read, and of the bytes to be used */
    int64_t valid_end;   /* how far the file has been decoded without an error */
    bool has_header, ran_out;
    struct jvirt_barray_control coefficients[MAX_COMPONENTS];
    int coefficients_count;
    JOCTET buffer[READ_BUFFER_SIZE];
};

_Noreturn static void stop(struct jpeg_decoder *decoder, enum jpeg_stop reason)
{
    decoder->stop = reason;
    longjmp(decoder->on_stop, 1);
}

/* Reports the damage, and jumps to `on_stop` unless the file is being salvaged. */
static void report_damage(struct jpeg_decoder *decoder)
{
    char message[JMSG_LENGTH_MAX] = "";
    if (!decoder->ran_out)
        decoder->errors.format_message((j_common_ptr)decoder, message);
    const char *cause = decoder->ran_out ? "is cut short" : "cannot decode JPEG: ";
    if (decoder->has_header ? still_damage(decoder->input, "%s%s", cause, message)
                            : fail_input(decoder->input->reporter, "%s%s", cause, message))
        stop(decoder, JPEG_STOP_FAILED);
}

static void on_error(j_common_ptr jpeg)
{
    struct jpeg_decoder *decoder = (struct jpeg_decoder *)jpeg;
    const int code = jpeg->err->msg_code, detail = jpeg->err->msg_parm.i[0];
    if (code == JERR_OUT_OF_MEMORY) {
        fail_no_memory(decoder->input->reporter);
        stop(decoder, JPEG_STOP_FAILED);
    }
    const bool is_lossless = code == JERR_SOF_UNSUPPORTED && detail == MARKER_LOSSLESS_FRAME;
    if (!decoder->has_header && !decoder->ran_out &&
        (is_lossless || (code == JERR_BAD_PRECISION && detail == 12)))
        stop(decoder, JPEG_STOP_UNSUPPORTED);
    report_damage(decoder);
    stop(decoder, JPEG_STOP_DAMAGED);
}

/* libjpeg only warns when it has lost pixels and paints them grey. */
static void on_message(j_common_ptr jpeg, int level)
{
    const int code = jpeg->err->msg_code;
    if (level < 0 && (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
                      code == JWRN_ARITH_BAD_CODE || code == JWRN_MUST_RESYNC))
        report_damage((struct jpeg_decoder *)jpeg);
}

static void on_progress(j_common_ptr jpeg)
{
    struct jpeg_decoder *decoder = (struct jpeg_decoder *)jpeg;
    if (decoder->jpeg.input_scan_number > MAX_SCANS) {
        fail_input(decoder->input->reporter, "has more than %d progressive scans", MAX_SCANS);
        stop(decoder, JPEG_STOP_FAILED);
    }
    if (!decoder->ran_out)
        decoder->valid_end = decoder->offset - (int64_t)decoder->source.bytes_in_buffer -
                             (decoder->jpeg.unread_marker ? MARKER_SIZE : 0);
}

/* At the end it supplies the closing marker, which some writers leave out of a whole picture.
 * Huffman decoding complains if that comes too soon; arithmetic decoding cannot tell. */
static boolean refill_source(j_decompress_ptr jpeg)
{
    struct jpeg_decoder *decoder = (struct jpeg_decoder *)jpeg;
    const int64_t remaining = decoder->end - decoder->offset;
    ssize_t count =
        pread(decoder->input->source->fd, decoder->buffer,
              remaining < READ_BUFFER_SIZE ? (size_t)remaining : READ_BUFFER_SIZE, decoder->offset);
    if (count < 0) {
        fail_input_errno(decoder->input->reporter, "cannot read", errno);
        stop(decoder, JPEG_STOP_FAILED);
    }
    decoder->offset += count;
    if (!count) {
        decoder->ran_out = true;
        if (!decoder->has_header || jpeg->arith_code)
            report_damage(decoder);
        decoder->buffer[0] = 0xff;
        decoder->buffer[1] = JPEG_EOI;
        count = MARKER_SIZE;
    }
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

/* libjpeg's own arrays spend a fifth of a progressive file's time on faults and clearing. */
static jvirt_barray_ptr allocate_coefficients(j_common_ptr jpeg, int pool, boolean zeroed,
                                              JDIMENSION width, JDIMENSION height,
                                              JDIMENSION rows_at_once)
{
    (void)zeroed, (void)rows_at_once;
    enum { LARGEST_SMALL_PAGE = 64 << 10 };
    struct jpeg_decoder *decoder = (struct jpeg_decoder *)jpeg;
    jvirt_barray_ptr array = &decoder->coefficients[decoder->coefficients_count];
    array->rows = jpeg->mem->alloc_small(jpeg, pool, height * sizeof(JBLOCKROW));
    const uint64_t size = (uint64_t)width * height * sizeof(JBLOCK);
    array->size = sc_round_up((size_t)size, LARGEST_SMALL_PAGE);
    if (size > SIZE_MAX / 2 || !(array->pages = sc_alloc_huge_pages(array->size)))
        ERREXIT(jpeg, JERR_OUT_OF_MEMORY);
    decoder->coefficients_count++;
    for (size_t y = 0; y < height; y++)
        array->rows[y] = (JBLOCKROW)array->pages + y * width;
    return array;
}

static JBLOCKARRAY coefficient_rows(j_common_ptr jpeg, jvirt_barray_ptr array, JDIMENSION first,
                                    JDIMENSION count, boolean writable)
{
    (void)jpeg, (void)count, (void)writable;
    return array->rows + first;
}

static void close_decoder(void *opaque)
{
    struct jpeg_decoder *decoder = opaque;
    jpeg_destroy_decompress(&decoder->jpeg);
    for (int c = 0; c < decoder->coefficients_count; c++)
        munmap(decoder->coefficients[c].pages, decoder->coefficients[c].size);
    decoder->coefficients_count = 0;
}

/* Starts, or starts again, on the first `size` bytes of the file. */
static bool try_header(struct jpeg_decoder *decoder, int64_t size)
{
    if (setjmp(decoder->on_stop))
        return false;
    j_decompress_ptr jpeg = &decoder->jpeg;
    decoder->offset = decoder->valid_end = 0;
    decoder->end = size;
    decoder->has_header = decoder->ran_out = false;
    decoder->source = (struct jpeg_source_mgr){
        .init_source = leave_source_alone,
        .fill_input_buffer = refill_source,
        .skip_input_data = skip_source,
        .resync_to_restart = jpeg_resync_to_restart,
        .term_source = leave_source_alone,
    };
    close_decoder(decoder);
    jpeg->err = jpeg_std_error(&decoder->errors);
    decoder->errors.error_exit = on_error;
    decoder->errors.emit_message = on_message;
    decoder->monitor.progress_monitor = on_progress;
    jpeg_create_decompress(jpeg);
    jpeg->mem->request_virt_barray = allocate_coefficients;
    jpeg->mem->access_virt_barray = coefficient_rows;
    jpeg->progress = &decoder->monitor;
    jpeg->src = &decoder->source;
    markers_enable(jpeg);
    jpeg_read_header(jpeg, TRUE);
    /* libjpeg-turbo 3 accepts these headers, and objects only when it is asked for 8-bit rows. A
     * lossless scan names a predictor where others name their first coefficient. */
    if (jpeg->data_precision != BITS_IN_JSAMPLE ||
        (!jpeg->progressive_mode && jpeg->Ss && !jpeg->Se))
        stop(decoder, JPEG_STOP_UNSUPPORTED);
    decoder->has_header = true;
    return true;
}

static bool is_cmyk(j_decompress_ptr jpeg)
{
    return jpeg->jpeg_color_space == JCS_CMYK || jpeg->jpeg_color_space == JCS_YCCK;
}

static int read_header(struct still_input *input)
{
    struct jpeg_decoder *decoder = input->decoder;
    decoder->input = input;
    j_decompress_ptr jpeg = &decoder->jpeg;
    const bool is_supported = try_header(decoder, input->source->size);
    if (!is_supported && decoder->stop != JPEG_STOP_UNSUPPORTED)
        return -1;
    if (!markers_read(&input->metadata, jpeg))
        return fail_no_memory(input->reporter);
    input->orientation =
        orientation_from_exif(input->metadata.exif.bytes, input->metadata.exif.size);
    input->picture.width = (int)jpeg->image_width;
    input->picture.height = (int)jpeg->image_height;
    if (!is_supported) {
        /* FFmpeg reads the pixels. The metadata that libjpeg has found stays. */
        const struct still_module *module = module_load_still(input->reporter, "video");
        return module ? still_use_reader(input, module->reader) : -1;
    }
    if (jpeg->jpeg_color_space == JCS_UNKNOWN)
        return fail_input(input->reporter, "a JPEG of %d components is not supported",
                          jpeg->num_components);
    return 0;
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

    /* The writer keeps the planes' sampling, and its one scan has room for only so many blocks. */
    if ((1 << (shift_x + shift_y)) + 2 > C_MAX_BLOCKS_IN_MCU)
        return false;

    /* Mirroring would move a partly used chroma sample to the near edge, shifting the colours. */
    sc_picture *picture = &input->picture;
    if (!orientation_is_upright(input->orientation) &&
        (picture->width % (1 << shift_x) || picture->height % (1 << shift_y)))
        return false;

    /* A crop that begins inside a chroma sample would shift the colours too. */
    const struct pixel_rect *kept = &input->source->crop.kept;
    const bool transpose = input->orientation.transpose;
    if ((transpose ? kept->y : kept->x) % (1 << shift_x) ||
        (transpose ? kept->x : kept->y) % (1 << shift_y))
        return false;

    picture->colour = SC_YCBCR;
    picture->chroma_shift_x = shift_x;
    picture->chroma_shift_y = shift_y;
    return true;
}

/* The inverse DCT writes straight into planes, which are padded to whole MCUs for it. */
static int allocate(struct still_input *input, j_decompress_ptr jpeg)
{
    sc_picture *picture = &input->picture;
    picture->depth = 8;
    if (input->allows_planes && describe_planes(input, jpeg))
        return still_allocate(input,
                              (int)sc_round_up(picture->width, jpeg->max_h_samp_factor * DCTSIZE),
                              (int)sc_round_up(picture->height, jpeg->max_v_samp_factor * DCTSIZE));
    picture->colour = jpeg->jpeg_color_space == JCS_GRAYSCALE ? SC_GREY
                      : jpeg->jpeg_color_space == JCS_YCbCr   ? SC_YCBCR
                                                              : SC_RGB;
    picture->flags = SC_PACKED | (is_cmyk(jpeg) ? SC_ALPHA : 0);
    return still_allocate(input, picture->width, picture->height);
}

static void decode_planes(const sc_picture *picture, j_decompress_ptr jpeg)
{
    JSAMPROW rows[3][MAX_SAMP_FACTOR * DCTSIZE];
    JSAMPARRAY planes[3] = {rows[0], rows[1], rows[2]};
    for (int mcu_row = 0; jpeg->output_scanline < jpeg->output_height; mcu_row++) {
        for (int c = 0; c < 3; c++) {
            const int count = jpeg->comp_info[c].v_samp_factor * DCTSIZE;
            for (int i = 0; i < count; i++)
                rows[c][i] = sc_picture_row(picture, c, mcu_row * count + i);
        }
        jpeg_read_raw_data(jpeg, planes, (JDIMENSION)jpeg->max_v_samp_factor * DCTSIZE);
    }
}

static bool try_decode(struct jpeg_decoder *decoder)
{
    if (setjmp(decoder->on_stop))
        return false;
    j_decompress_ptr jpeg = &decoder->jpeg;
    const sc_picture *picture = &decoder->input->picture;
    jpeg->raw_data_out = sc_plane_count(picture) > 1;
    jpeg->out_color_space = is_cmyk(jpeg) ? JCS_CMYK : jpeg->jpeg_color_space;
    jpeg_start_decompress(jpeg);
    if (jpeg->raw_data_out)
        decode_planes(picture, jpeg);
    else
        while (jpeg->output_scanline < jpeg->output_height) {
            JSAMPROW row = sc_picture_row(picture, 0, (int)jpeg->output_scanline);
            jpeg_read_scanlines(jpeg, &row, 1);
        }
    return true;
}

/* A file of several scans gives no row until all are read, so it is read again up to the error. */
static int salvage(struct jpeg_decoder *decoder)
{
    if (decoder->stop != JPEG_STOP_DAMAGED)
        return -1;
    if (decoder->jpeg.output_scanline ||
        (decoder->valid_end && try_header(decoder, decoder->valid_end) && try_decode(decoder)))
        return 0;
    return fail_input(decoder->input->reporter, "is damaged, and nothing of it can be decoded");
}

/* A file that ends between two scans gives libjpeg no reason to complain. */
static bool lacks_scans(j_decompress_ptr jpeg)
{
    for (int c = 0; c < jpeg->num_components; c++) {
        if (!jpeg->comp_info[c].quant_table)
            return true;
        for (int i = 0; jpeg->progressive_mode && i < DCTSIZE2; i++)
            if (jpeg->coef_bits[c][i])
                return true;
    }
    return false;
}

static void record_coding(struct jpeg_coding *coding, j_decompress_ptr jpeg)
{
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

static int read_pixels(struct still_input *input)
{
    struct jpeg_decoder *decoder = input->decoder;
    j_decompress_ptr jpeg = &decoder->jpeg;
    if (allocate(input, jpeg) || (!try_decode(decoder) && salvage(decoder)))
        return -1;
    if (decoder->ran_out && lacks_scans(jpeg) && still_damage(input, "is cut short"))
        return -1;
    if (is_cmyk(jpeg))
        return still_convert_cmyk(input, jpeg->saw_Adobe_marker);
    record_coding(&input->metadata.jpeg, jpeg);
    return 0;
}

const struct still_reader still_jpeg_reader = {
    .decoder_size = sizeof(struct jpeg_decoder),
    .read_header = read_header,
    .read_pixels = read_pixels,
    .close = close_decoder,
};
