#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "media/planes.h"
#include "media/still.h"

struct png_decoder {
    png_structp png;
    png_infop info;
    /* libpng asks for a few bytes at a time. */
    size_t position, filled;
    uint8_t buffer[32 * 1024];
};

static void on_error(png_structp png, const char *message)
{
    struct still_input *input = png_get_error_ptr(png);
    fail_input(input->reporter, "damaged PNG: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message)
{
    struct still_input *input = png_get_error_ptr(png);
    reporter_log(input->reporter, SC_LOG_INFO, "%s", message);
}

static void read_bytes(png_structp png, png_bytep bytes, size_t size)
{
    struct still_input *input = png_get_io_ptr(png);
    struct png_decoder *decoder = input->decoder;
    while (size) {
        if (decoder->position == decoder->filled) {
            const ptrdiff_t count = still_read(input, decoder->buffer, sizeof decoder->buffer);
            if (count < 0)
                png_longjmp(png, 1);
            decoder->position = 0;
            decoder->filled = (size_t)count;
        }
        const size_t available = decoder->filled - decoder->position;
        const size_t taken = size < available ? size : available;
        memcpy(bytes, decoder->buffer + decoder->position, taken);
        decoder->position += taken;
        bytes += taken;
        size -= taken;
    }
}

static int read_colour_chunks(struct still_input *input, png_structp png, png_infop info)
{
    struct png_colour *colour = &input->metadata.png;
    int32_t *xy = colour->chromaticities;
    colour->has_gamma = png_get_gAMA_fixed(png, info, &colour->gamma);
    colour->has_chromaticities = png_get_cHRM_fixed(png, info, &xy[0], &xy[1], &xy[2], &xy[3],
                                                    &xy[4], &xy[5], &xy[6], &xy[7]);
    colour->has_srgb = png_get_sRGB(png, info, &colour->srgb_intent);

    png_charp name;
    png_bytep profile;
    png_uint_32 size;
    int compression;
    if (png_get_iCCP(png, info, &name, &compression, &profile, &size)) {
        if (!(input->metadata.icc.bytes = malloc(size)))
            return fail_no_memory(input->reporter);
        memcpy(input->metadata.icc.bytes, profile, size);
        input->metadata.icc.size = size;
    }
    return 0;
}

/* Chunks that are newer than libpng 1.6.39. */
static const png_byte newer_chunks[] = "cICP\0acTL";

static void read_newer_chunks(struct still_input *input, png_structp png, png_infop info)
{
    png_unknown_chunkp chunks;
    const int count = png_get_unknown_chunks(png, info, &chunks);
    for (int i = 0; i < count; i++) {
        if (!memcmp(chunks[i].name, "cICP", 4) && chunks[i].size == 4) {
            input->metadata.cicp = (struct cicp){true, chunks[i].data[0], chunks[i].data[1]};
        } else if (!memcmp(chunks[i].name, "acTL", 4)) {
            reporter_log(input->reporter, SC_LOG_WARNING,
                         "only the first picture of an animated PNG is carved");
        }
    }
}

static int read_header(struct still_input *input)
{
    struct png_decoder *const decoder = input->decoder = malloc(sizeof *decoder);
    if (!decoder)
        return fail_no_memory(input->reporter);
    decoder->position = decoder->filled = 0;
    decoder->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, input, on_error, on_warning);
    decoder->info = png_create_info_struct(decoder->png);
    if (!decoder->info)
        return fail_no_memory(input->reporter);
    if (setjmp(png_jmpbuf(decoder->png)))
        return -1;

    png_structp png = decoder->png;
    png_infop info = decoder->info;
    png_set_read_fn(png, input, read_bytes);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, newer_chunks,
                                sizeof newer_chunks / sizeof "name");
    png_read_info(png, info);
    input->picture.width = (int)png_get_image_width(png, info);
    input->picture.height = (int)png_get_image_height(png, info);

    png_bytep exif;
    png_uint_32 exif_size;
    if (png_get_eXIf_1(png, info, &exif_size, &exif))
        input->orientation = orientation_from_exif(exif, exif_size);
    read_newer_chunks(input, png, info);
    return read_colour_chunks(input, png, info);
}

static int decode_rows(struct still_input *input, png_structp png, png_infop info)
{
    png_set_expand(png);
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        png_set_swap(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);

    sc_picture *picture = &input->picture;
    const int type = png_get_color_type(png, info);
    picture->colour = type & PNG_COLOR_MASK_COLOR ? SC_RGB : SC_GREY;
    picture->flags = SC_PACKED | (type & PNG_COLOR_MASK_ALPHA ? SC_ALPHA : 0);
    picture->depth = png_get_bit_depth(png, info);
    if (still_allocate(input, picture->width, picture->height))
        return -1;

    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < picture->height; y++)
            png_read_row(png, picture_row(picture, 0, y), NULL);
    png_read_end(png, NULL);
    return 0;
}

static int read_pixels(struct still_input *input, bool allow_planes)
{
    (void)allow_planes;
    struct png_decoder *decoder = input->decoder;
    if (setjmp(png_jmpbuf(decoder->png)))
        return -1;
    return decode_rows(input, decoder->png, decoder->info);
}

static void close_decoder(void *opaque)
{
    struct png_decoder *decoder = opaque;
    png_destroy_read_struct(&decoder->png, &decoder->info, NULL);
    free(decoder);
}

const struct still_reader still_png_reader = {
    .format = FORMAT_PNG,
    .read_header = read_header,
    .read_pixels = read_pixels,
    .close = close_decoder,
};
