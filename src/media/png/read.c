#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "media/png/chunks.h"
#include "media/png/codec.h"
#include "media/png/inflate.h"

enum { SALVAGE_PIECE_SIZE = 64 };

struct png_decoder {
    png_structp png;
    png_infop info;
    bool has_rows; /* there is something to salvage */
    bool out_of_memory;
    char last_warning[80];
    struct span_reader reader; /* libpng asks for a few bytes at a time */
};

_Noreturn static void stop_at_damage(png_structp png, const char *cause, const char *detail)
{
    struct still_input *input = png_get_error_ptr(png);
    const struct png_decoder *decoder = input->decoder;
    if (decoder->out_of_memory)
        fail_no_memory(input->reporter);
    else if (decoder->has_rows)
        still_damage(input, "%s%s", cause, detail);
    else
        fail_input(input->reporter, "%s%s", cause, detail);
    png_longjmp(png, 1);
}

static void on_error(png_structp png, const char *message)
{
    const struct still_input *input = png_get_error_ptr(png);
    const struct png_decoder *decoder = input->decoder;
    /* Which field is wrong was said in the warning just before. */
    if (!strcmp(message, "Invalid IHDR data") && *decoder->last_warning)
        message = decoder->last_warning;
    else if (!strcmp(message, "IEND: out of place"))
        message = "it has no pixel data";
    stop_at_damage(png, "damaged PNG: ", message);
}

static void on_warning(png_structp png, const char *message)
{
    struct still_input *input = png_get_error_ptr(png);
    struct png_decoder *decoder = input->decoder;
    snprintf(decoder->last_warning, sizeof decoder->last_warning, "%s", message);
    reporter_log(input->reporter, SC_LOG_INFO, "%s", message);
}

static void read_bytes(png_structp png, png_bytep bytes, size_t size)
{
    struct span_reader *reader = png_get_io_ptr(png);
    if (size > span_size(span_skip(reader->file, (uint64_t)reader->offset)))
        stop_at_damage(png, "is cut short", "");
    errno = EIO; /* for a file that has shrunk */
    const uint8_t *buffered = size <= sizeof reader->buffer ? span_peek(reader, (int)size) : NULL;
    if (buffered)
        memcpy(bytes, buffered, size);
    else if (!span_read(reader->file, (uint64_t)reader->offset, bytes, size))
        stop_at_damage(png, "cannot read: ", strerror(errno));
    reader->offset += (int64_t)size;
}

static int read_header(struct still_input *input)
{
    struct png_decoder *const decoder = input->decoder;
    decoder->png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, input, on_error, on_warning,
                                            &decoder->out_of_memory, chunks_allocate, NULL);
    decoder->info = png_create_info_struct(decoder->png);
    if (!decoder->info)
        return fail_no_memory(input->reporter);
    if (setjmp(png_jmpbuf(decoder->png)))
        return -1;

    png_structp png = decoder->png;
    png_infop info = decoder->info;
    decoder->reader.file = source_span(input->source);
    png_set_read_fn(png, &decoder->reader, read_bytes);
    /* libpng's size limits are lifted, since source_check_size() gives a clearer error. */
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    /* libpng drops the whole buffer in which a file ends, so a small one salvages more rows. */
    if (input->source->rules.salvage)
        png_set_compression_buffer_size(png, SALVAGE_PIECE_SIZE);
    if (chunks_enable(input, png))
        return -1;
    png_read_info(png, info);
    input->picture.width = (int)png_get_image_width(png, info);
    input->picture.height = (int)png_get_image_height(png, info);
    input->metadata.lossless = true;
    input->metadata.has_palette = png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE;
    return chunks_read_early(input, png, info);
}

static int decode_rows(struct still_input *input, struct png_decoder *decoder)
{
    png_structp png = decoder->png;
    png_infop info = decoder->info;
    /* libpng is three times slower, but is needed to expand samples and to describe damage. */
    const bool is_plain = !input->source->rules.salvage && !input->metadata.has_palette &&
                          png_get_bit_depth(png, info) >= 8 && input->picture.width < SC_MAX_SIDE &&
                          !png_get_valid(png, info, PNG_INFO_tRNS) &&
                          png_get_interlace_type(png, info) == PNG_INTERLACE_NONE;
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
    if (still_allocate(input, picture->width + is_plain, picture->height))
        return -1;
    int64_t end;
    if (is_plain && inflate_picture(picture, decoder->reader.file, input->threads, &end)) {
        /* libpng goes on after the pixels, as if it had read them. */
        png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, (png_const_bytep) "IDAT", 1);
        decoder->reader.offset = end;
        png_read_end(png, info);
        return 0;
    }

    /* A row for display has the pixels of early passes repeated, in case no later one comes. */
    const bool for_display = input->source->rules.salvage;
    for (int pass = 0; pass < passes; pass++) {
        for (int y = 0; y < picture->height; y++) {
            png_bytep row = sc_picture_row(picture, 0, y);
            png_read_row(png, for_display ? NULL : row, for_display ? row : NULL);
            decoder->has_rows = true;
        }
    }
    png_read_end(png, info);
    return 0;
}

static int read_pixels(struct still_input *input)
{
    struct png_decoder *decoder = input->decoder;
    if (setjmp(png_jmpbuf(decoder->png))) {
        if (!input->salvaged)
            return -1;
    } else if (decode_rows(input, decoder)) {
        return -1;
    }
    if (decoder->out_of_memory)
        return fail_no_memory(input->reporter);
    return chunks_read_late(input, decoder->png, decoder->info);
}

static void close_decoder(void *opaque)
{
    struct png_decoder *decoder = opaque;
    png_destroy_read_struct(&decoder->png, &decoder->info, NULL);
}

const struct still_reader still_png_reader = {
    .decoder_size = sizeof(struct png_decoder),
    .read_header = read_header,
    .read_pixels = read_pixels,
    .close = close_decoder,
};
