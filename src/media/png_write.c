#include <stdlib.h>

#include "media/planes.h"
#include "media/png_chunks.h"

/* With the Up filter, zlib's fastest level is 3 to 7 times as quick as libpng's defaults, which
 * would take far longer than the carving. */
enum { COMPRESSION_LEVEL = 1, DATA_CHUNK_SIZE = 64 * 1024 };

static void on_error(png_structp png, const char *message)
{
    fail_output(png_get_error_ptr(png), "cannot write PNG: %s", message);
    png_longjmp(png, 1);
}

/* libpng would only warn, and go on without the profile. */
static png_voidp allocate(png_structp png, png_alloc_size_t size)
{
    void *memory = malloc(size);
    *(bool *)png_get_mem_ptr(png) |= !memory;
    return memory;
}

static void deallocate(png_structp png, png_voidp memory)
{
    (void)png;
    free(memory);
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

static void encode(png_structp png, png_infop info, const sc_picture *picture,
                   const struct still_metadata *metadata)
{
    const int type = (picture->colour == SC_RGB ? PNG_COLOR_MASK_COLOR : 0) |
                     (picture->flags & SC_ALPHA ? PNG_COLOR_MASK_ALPHA : 0);
    png_set_IHDR(png, info, (png_uint_32)picture->width, (png_uint_32)picture->height,
                 picture->depth, type, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE,
                 PNG_FILTER_TYPE_BASE);
    png_set_compression_level(png, COMPRESSION_LEVEL);
    png_set_compression_buffer_size(png, DATA_CHUNK_SIZE);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    chunks_write(png, info, metadata, png_get_error_ptr(png));

    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        png_set_swap(png);
    for (int y = 0; y < picture->height; y++)
        png_write_row(png, picture_row(picture, 0, y));
    png_write_end(png, NULL);
}

static int try_encode(png_structp png, png_infop info, const sc_picture *picture,
                      const struct still_metadata *metadata)
{
    if (setjmp(png_jmpbuf(png)))
        return -1;
    encode(png, info, picture, metadata);
    return 0;
}

static int write_png(const struct destination *destination, const sc_picture *picture,
                     const struct still_metadata *metadata)
{
    bool out_of_memory = false;
    png_structp png =
        png_create_write_struct_2(PNG_LIBPNG_VER_STRING, destination->reporter, on_error,
                                  on_warning, &out_of_memory, allocate, deallocate);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, destination->file, write_bytes, flush_nothing);
    const int status =
        info ? try_encode(png, info, picture, metadata) : fail_no_memory(destination->reporter);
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
    .takes_exif = true,
    .takes_xmp = true,
    .max_side = SC_MAX_SIDE,
    .write = write_png,
};
