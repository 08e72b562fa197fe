/* A large picture is encoded in strips, each as a file of its own, so that threads can share it.
 * Their scans are then joined by restart markers. The strips do not depend on the threads. */
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/thread_pool.h"
#include "media/jpeg/codec.h"
#include "media/jpeg/markers.h"
#include "media/still/byte_limit.h"

enum {
    DEFAULT_QUALITY = 90,
    /* From here up, halving the chroma would lose more than quantisation does. */
    FULL_CHROMA_QUALITY = 90,
    STRIP_PIXELS = 1 << 17,
    STRIP_ROW_STEP = 96, /* a whole number of MCUs, at any sampling */
    MAX_MCUS_IN_A_STRIP = 65535,
};

struct strip {
    struct jpeg_compress_struct jpeg; /* first, so that callbacks can cast */
    struct jpeg_error_mgr errors;
    jmp_buf on_failure;
    uint8_t *bytes;
    unsigned long size;
    char failure[JMSG_LENGTH_MAX]; /* empty on success */
};

struct encoding {
    const sc_picture *picture;
    const struct still_metadata *metadata;
    int quality; /* 0: the input's quantisation, or the default */
    bool is_progressive, optimises_tables;
    int strip_rows, strip_count;
    struct strip *strips;
};

static void on_error(j_common_ptr jpeg)
{
    struct strip *strip = (struct strip *)jpeg;
    jpeg->err->format_message(jpeg, strip->failure);
    longjmp(strip->on_failure, 1);
}

static void ignore_message(j_common_ptr jpeg)
{
    (void)jpeg;
}

static void keep_quantisation(j_compress_ptr jpeg, const struct jpeg_coding *coding)
{
    for (int c = 0; c < coding->component_count; c++) {
        const uint16_t *steps = coding->components[c].quantisation;
        if (c && !memcmp(steps, coding->components[c - 1].quantisation, DCTSIZE2 * sizeof *steps)) {
            jpeg->comp_info[c].quant_tbl_no = jpeg->comp_info[c - 1].quant_tbl_no;
            continue;
        }
        unsigned table[DCTSIZE2];
        for (int i = 0; i < DCTSIZE2; i++)
            table[i] = steps[i];
        jpeg_add_quant_table(jpeg, c, table, 100, FALSE);
        jpeg->comp_info[c].quant_tbl_no = c;
    }
}

/* A file with one scan for each component may have more blocks than our single scan can. */
static bool sampling_fits_one_scan(const struct jpeg_coding *coding)
{
    int blocks = 0;
    for (int c = 0; c < coding->component_count; c++)
        blocks += coding->components[c].sampling_x * coding->components[c].sampling_y;
    return blocks <= C_MAX_BLOCKS_IN_MCU;
}

static void set_sampling(j_compress_ptr jpeg, int component, int x, int y)
{
    jpeg->comp_info[component].h_samp_factor = x;
    jpeg->comp_info[component].v_samp_factor = y;
}

/* Undoes jpeg_quality_scaling(), by the sum of the luma steps. */
static int usual_quality(const struct jpeg_coding *coding)
{
    enum { SUM_AT_QUALITY_50 = 3688 };
    if (!coding->component_count)
        return DEFAULT_QUALITY;
    int sum = 0;
    for (int i = 0; i < DCTSIZE2; i++)
        sum += coding->components[0].quantisation[i];
    const int scale = sum * 100 / SUM_AT_QUALITY_50;
    return scale <= 100 ? (201 - scale) / 2 : sc_div_up(5000, scale);
}

static void configure(j_compress_ptr jpeg, const sc_picture *picture,
                      const struct jpeg_coding *coding, int asked_quality)
{
    jpeg->image_width = (JDIMENSION)picture->width;
    jpeg->image_height = (JDIMENSION)picture->height;
    jpeg->input_components = sc_channel_count(picture);
    jpeg->in_color_space = picture->colour == SC_GREY    ? JCS_GRAYSCALE
                           : picture->colour == SC_YCBCR ? JCS_YCbCr
                                                         : JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg->raw_data_in = sc_plane_count(picture) > 1;

    const int quality = asked_quality ? asked_quality : DEFAULT_QUALITY;
    if (coding->component_count && !asked_quality) {
        jpeg_set_colorspace(jpeg, jpeg->in_color_space);
        keep_quantisation(jpeg, coding);
    } else {
        jpeg_set_quality(jpeg, quality, TRUE);
    }

    if (jpeg->raw_data_in) {
        set_sampling(jpeg, 0, 1 << picture->chroma_shift_x, 1 << picture->chroma_shift_y);
    } else if (picture->colour == SC_YCBCR && coding->component_count &&
               sampling_fits_one_scan(coding)) {
        for (int c = 0; c < coding->component_count; c++)
            set_sampling(jpeg, c, coding->components[c].sampling_x,
                         coding->components[c].sampling_y);
    } else if (quality >= FULL_CHROMA_QUALITY) {
        set_sampling(jpeg, 0, 1, 1);
    }
}

/* The DCT reads whole blocks, so edges are repeated to fill them. A row that already ends on a
 * block is read where it lies; any other goes through `spare`. */
static JSAMPROW block_aligned_row(struct sc_plane plane, int y, JSAMPROW spare)
{
    const int width = plane.width;
    JSAMPROW row = sc_plane_row(&plane, sc_min(y, plane.height - 1));
    if (width % DCTSIZE == 0)
        return row;
    memcpy(spare, row, (size_t)width);
    memset(spare + width, row[width - 1], (size_t)(DCTSIZE - width % DCTSIZE));
    return spare;
}

static void encode_planes(j_compress_ptr jpeg, const sc_picture *picture)
{
    JSAMPROW rows[3][MAX_SAMP_FACTOR * DCTSIZE];
    JSAMPARRAY planes[3] = {rows[0], rows[1], rows[2]}, spare_rows[3];
    for (int c = 0; c < 3; c++) {
        const jpeg_component_info *component = &jpeg->comp_info[c];
        spare_rows[c] = jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE,
                                                component->width_in_blocks * DCTSIZE,
                                                (JDIMENSION)component->v_samp_factor * DCTSIZE);
    }
    for (int mcu_row = 0; jpeg->next_scanline < jpeg->image_height; mcu_row++) {
        for (int c = 0; c < 3; c++) {
            const int count = jpeg->comp_info[c].v_samp_factor * DCTSIZE;
            for (int i = 0; i < count; i++)
                rows[c][i] = block_aligned_row(sc_picture_plane(picture, c), mcu_row * count + i,
                                               spare_rows[c][i]);
        }
        jpeg_write_raw_data(jpeg, planes, (JDIMENSION)jpeg->max_v_samp_factor * DCTSIZE);
    }
}

static void compress(struct strip *strip, const struct encoding *encoding, int top)
{
    const sc_picture *whole = encoding->picture;
    const sc_picture picture = sc_picture_part(whole, 0, top, whole->width,
                                               sc_min(encoding->strip_rows, whole->height - top));
    j_compress_ptr jpeg = &strip->jpeg;
    jpeg_create_compress(jpeg);
    jpeg_mem_dest(jpeg, &strip->bytes, &strip->size);
    configure(jpeg, &picture, &encoding->metadata->jpeg, encoding->quality);
    jpeg->optimize_coding = encoding->optimises_tables;
    if (encoding->is_progressive)
        jpeg_simple_progression(jpeg);
    int mcu_height = DCTSIZE;
    for (int c = 0; c < jpeg->num_components; c++)
        mcu_height = sc_max(mcu_height, jpeg->comp_info[c].v_samp_factor * DCTSIZE);
    jpeg->restart_in_rows = encoding->strip_count > 1 ? encoding->strip_rows / mcu_height : 0;
    markers_set_density(jpeg, encoding->metadata->density);

    jpeg_start_compress(jpeg, TRUE);
    if (!top)
        markers_write(jpeg, encoding->metadata);
    if (jpeg->raw_data_in)
        encode_planes(jpeg, &picture);
    else
        for (int y = 0; y < picture.height; y++)
            jpeg_write_scanlines(jpeg, &(JSAMPROW){sc_picture_row(&picture, 0, y)}, 1);
    jpeg_finish_compress(jpeg);
}

static void encode_strip(void *opaque, int index, int share)
{
    (void)share;
    const struct encoding *encoding = opaque;
    struct strip *strip = &encoding->strips[index];
    strip->jpeg.err = jpeg_std_error(&strip->errors);
    strip->errors.error_exit = on_error;
    strip->errors.output_message = ignore_message;
    if (!setjmp(strip->on_failure))
        compress(strip, encoding, index * encoding->strip_rows);
    /* libjpeg moves its buffer as it grows, and only term_destination() tells the new address. */
    if (*strip->failure && strip->bytes)
        strip->jpeg.dest->term_destination(&strip->jpeg);
    jpeg_destroy_compress(&strip->jpeg);
}

static int strip_rows(const sc_picture *picture)
{
    const int rows = (STRIP_PIXELS / picture->width / STRIP_ROW_STEP + 1) * STRIP_ROW_STEP;
    const int max_mcus = rows / DCTSIZE * (picture->width / DCTSIZE + 1);
    return max_mcus <= MAX_MCUS_IN_A_STRIP ? rows : picture->height;
}

/* Sets the height in a JPEG that libjpeg has just made. Returns where its scan data begins. */
static size_t set_height(uint8_t *file, int height)
{
    enum { FIRST_FRAME_MARKER = 0xc0, LAST_FRAME_MARKER = 0xc2, SCAN_MARKER = 0xda };
    enum { AT_FRAME_HEIGHT = 5 };
    for (uint8_t *segment = file + MARKER_SIZE;;) {
        const int marker = segment[1];
        if (marker >= FIRST_FRAME_MARKER && marker <= LAST_FRAME_MARKER) {
            segment[AT_FRAME_HEIGHT] = (uint8_t)(height >> 8);
            segment[AT_FRAME_HEIGHT + 1] = (uint8_t)height;
        }
        segment += MARKER_SIZE + big_endian_at(segment + MARKER_SIZE, 2);
        if (marker == SCAN_MARKER)
            return (size_t)(segment - file);
    }
}

static int join(const struct encoding *encoding, struct blob *file, struct reporter *reporter)
{
    for (int i = 0; i < encoding->strip_count; i++) {
        const struct strip *strip = &encoding->strips[i];
        if (*strip->failure)
            return fail_output(reporter, "cannot encode JPEG: %s", strip->failure);
        const size_t scan = set_height(strip->bytes, encoding->picture->height);
        const size_t start = i ? scan : 0;
        if (i + 1 < encoding->strip_count)
            strip->bytes[strip->size - 1] = (uint8_t)(JPEG_RST0 + i % 8); /* was the end marker */
        if (!blob_append(file, strip->bytes + start, strip->size - start))
            return fail_no_memory(reporter);
    }
    return 0;
}

static int encode_jpeg(const struct destination *destination, const sc_picture *picture,
                       const struct still_metadata *metadata, int quality, struct lossy_file *file)
{
    file->quality = quality ? quality : usual_quality(&metadata->jpeg);
    /* Strips need the standard Huffman tables. At usual qualities, optimising those costs a third
     * of the job's time and saves 1% of the file. */
    const bool is_progressive = destination->output->progressive;
    const bool optimises_tables = is_progressive || byte_limit_of(destination);
    const int rows = optimises_tables ? picture->height : strip_rows(picture);
    const int count = sc_div_up(picture->height, rows);
    struct strip *strips = calloc((size_t)count, sizeof *strips);
    if (!strips)
        return fail_no_memory(destination->reporter);
    struct encoding encoding = {picture,          metadata, quality, is_progressive,
                                optimises_tables, rows,     count,   strips};
    /* Starting a thread takes about as long as a strip does. */
    sc_parallel_for_once(count, sc_min(count / 2, destination->threads), encode_strip, &encoding);
    const int status = join(&encoding, &file->bytes, destination->reporter);
    for (int i = 0; i < count; i++)
        free(strips[i].bytes);
    free(strips);
    return status;
}

const struct still_writer still_jpeg_writer = {
    .takes_grey = true,
    .takes_ycbcr = true,
    .takes_icc = true,
    .takes_exif = true,
    .takes_xmp = true,
    .takes_iptc = true,
    .takes_comments = true,
    .max_side = JPEG_MAX_DIMENSION,
    .max_exif_size = JPEG_MAX_EXIF_SIZE,
    .max_xmp_size = JPEG_MAX_XMP_SIZE,
    .max_iptc_size = JPEG_MAX_IPTC_SIZE,
    .max_icc_size = JPEG_MAX_ICC_SIZE,
    .encode = encode_jpeg,
};
