#include <stdlib.h>

#include <libdeflate.h>

#include "media/colour_table.h"
#include "media/convert.h"
#include "media/png/chunks.h"
#include "media/png/codec.h"

/* The Up filter and libdeflate's fastest level: libpng's defaults would take far longer than the
 * carving, and zlib's fastest level takes twice as long for a file of the same size. Indices are
 * a third of the bytes or less and gain nothing from a filter, so they get the usual level. */
enum { COMPRESSION_LEVEL = 1, PALETTE_COMPRESSION_LEVEL = 6, DATA_CHUNK_SIZE = 1 << 20 };

/* Samples of 16 bits are stored with their high byte first. */
static void filter_row(uint8_t *restrict filtered, const uint8_t *row, const uint8_t *above,
                       size_t size, bool swap)
{
    if (swap)
        for (size_t i = 0; i < size; i += 2) {
            filtered[i] = (uint8_t)(row[i + 1] - above[i + 1]);
            filtered[i + 1] = (uint8_t)(row[i] - above[i]);
        }
    else
        for (size_t i = 0; i < size; i++)
            filtered[i] = (uint8_t)(row[i] - above[i]);
}

static int index_bits(const struct colour_table *table)
{
    return table->count > 16 ? 8 : table->count > 4 ? 4 : table->count > 2 ? 2 : 1;
}

/* The bytes are NULL if memory ran out. */
static struct blob deflate_rows(const sc_picture *picture, const struct colour_table *table)
{
    const int pixel_bits = table->count ? index_bits(table) : 8 * sc_pixel_size(picture);
    const size_t row_size = ((size_t)picture->width * (size_t)pixel_bits + 7) / 8;
    const size_t size = (row_size + 1) * (size_t)picture->height;
    const bool swap = picture->depth > 8 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
    struct libdeflate_compressor *compressor =
        libdeflate_alloc_compressor(table->count ? PALETTE_COMPRESSION_LEVEL : COMPRESSION_LEVEL);
    uint8_t *filtered = malloc(size), *zeros = calloc(row_size, 1);
    struct blob deflated = {.size = libdeflate_zlib_compress_bound(compressor, size)};
    if (compressor && filtered && zeros && (deflated.bytes = malloc(deflated.size))) {
        for (int y = 0; y < picture->height; y++) {
            uint8_t *line = filtered + (row_size + 1) * (size_t)y;
            const uint8_t *row = sc_picture_row(picture, 0, y);
            line[0] = table->count ? PNG_FILTER_VALUE_NONE : PNG_FILTER_VALUE_UP;
            if (table->count)
                samples_pack(line + 1, row, picture->width, pixel_bits, 0);
            else
                filter_row(line + 1, row, y ? row - picture->stride[0] : zeros, row_size, swap);
        }
        deflated.size =
            libdeflate_zlib_compress(compressor, filtered, size, deflated.bytes, deflated.size);
    }
    libdeflate_free_compressor(compressor);
    free(filtered);
    free(zeros);
    return deflated;
}

static void on_error(png_structp png, const char *message)
{
    fail_output(png_get_error_ptr(png), "cannot write PNG: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message)
{
    reporter_log(png_get_error_ptr(png), SC_LOG_INFO, "%s", message);
}

static void write_bytes(png_structp png, png_bytep bytes, size_t size)
{
    if (output_file_write(png_get_io_ptr(png), bytes, size))
        png_longjmp(png, 1);
}

/* Nothing is buffered, but libpng's own flush would take the file for a FILE. */
static void flush_nothing(png_structp png)
{
    (void)png;
}

static void set_palette(png_structp png, png_infop info, const struct colour_table *table)
{
    png_color colours[MAX_TABLE_COLOURS] = {0};
    png_byte alphas[MAX_TABLE_COLOURS];
    int alpha_count = 0;
    for (int i = 0; i < table->count; i++) {
        const uint32_t colour = table->colours[i];
        colours[i] =
            (png_color){(png_byte)(colour >> 16), (png_byte)(colour >> 8), (png_byte)colour};
        if ((alphas[i] = (png_byte)(colour >> 24)) != UINT8_MAX)
            alpha_count = i + 1;
    }
    png_set_PLTE(png, info, colours, table->count);
    if (alpha_count)
        png_set_tRNS(png, info, alphas, alpha_count, NULL);
}

static int encode(png_structp png, png_infop info, const sc_picture *picture,
                  const struct colour_table *table, const struct still_metadata *metadata,
                  struct blob rows)
{
    if (setjmp(png_jmpbuf(png)))
        return -1;
    const int type = (picture->colour == SC_RGB ? PNG_COLOR_MASK_COLOR : 0) |
                     (picture->flags & SC_ALPHA ? PNG_COLOR_MASK_ALPHA : 0);
    png_set_IHDR(png, info, (png_uint_32)picture->width, (png_uint_32)picture->height,
                 table->count ? index_bits(table) : picture->depth,
                 table->count ? PNG_COLOR_TYPE_PALETTE : type, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    if (table->count)
        set_palette(png, info, table);
    chunks_write(png, info, metadata, png_get_error_ptr(png));
    for (size_t at = 0; at < rows.size; at += DATA_CHUNK_SIZE)
        png_write_chunk(png, (png_const_bytep) "IDAT", rows.bytes + at,
                        rows.size - at < DATA_CHUNK_SIZE ? rows.size - at : DATA_CHUNK_SIZE);
    png_write_chunk(png, (png_const_bytep) "IEND", NULL, 0);
    return 0;
}

static int write_png(const struct destination *destination, const sc_picture *picture,
                     const struct still_metadata *metadata)
{
    bool out_of_memory = false;
    png_structp png =
        png_create_write_struct_2(PNG_LIBPNG_VER_STRING, destination->reporter, on_error,
                                  on_warning, &out_of_memory, chunks_allocate, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, destination->file, write_bytes, flush_nothing);
    sc_picture stored = *picture;
    struct colour_table table = {0};
    if (metadata->has_palette)
        colour_table_apply(&table, &stored);
    const struct blob rows = deflate_rows(&stored, &table);
    const int status = info && rows.bytes ? encode(png, info, &stored, &table, metadata, rows)
                                          : fail_no_memory(destination->reporter);
    free(rows.bytes);
    png_destroy_write_struct(&png, &info);
    return out_of_memory ? fail_no_memory(destination->reporter) : status;
}

const struct still_writer still_png_writer = {
    .takes_grey = true,
    .takes_icc = true,
    .takes_cicp = true,
    .takes_alpha = true,
    .takes_16_bits = true,
    .takes_png_colour = true,
    .takes_light_levels = true,
    .takes_exif = true,
    .takes_xmp = true,
    .takes_text = true,
    .max_side = SC_MAX_SIDE,
    .write = write_png,
};
