#include "media/still/input.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "media/bars.h"
#include "media/convert.h"
#include "media/metadata/exif.h"
#include "media/metadata/icc.h"
#include "platform/platform.h"

/* The size depends on the bars, so decode now: packed, as the writers are not yet known. */
static int trim_bars(struct still_input *input)
{
    if (still_decode(input, false))
        return -1;
    struct bars bars = {0};
    bars_examine(&bars, &input->picture);
    struct crop *crop = &input->source->crop;
    crop->kept = bars_content(&bars, crop->full_width, crop->full_height);
    input->picture = picture_part(&input->picture, crop->kept);
    return 0;
}

/* A density in the file's own header outranks that in its EXIF. */
static void find_pixel_aspect(struct still_input *input)
{
    struct density *density = &input->metadata.density;
    if (!(density->x > 0 && density->y > 0))
        *density = exif_density(&input->metadata.exif);
    input->aspect_num = input->aspect_den = 1;
    if (density_is_anamorphic(*density)) {
        /* Video containers have 16 bits for each term. */
        const double scale = 10000 / fmax(density->x, density->y);
        const int width = (int)lround(density->y * scale), height = (int)lround(density->x * scale);
        input->aspect_num = input->orientation.transpose ? height : width;
        input->aspect_den = input->orientation.transpose ? width : height;
    }
}

static void close_decoder(struct still_input *input)
{
    if (input->decoder)
        input->reader->close(input->decoder);
    free(input->decoder);
    input->decoder = NULL;
}

int still_use_reader(struct still_input *input, const struct still_reader *reader)
{
    close_decoder(input);
    input->reader = reader;
    input->decoder = calloc(1, reader->decoder_size);
    return input->decoder ? reader->read_header(input) : fail_no_memory(input->reporter);
}

int still_open(struct still_input *input, const struct still_reader *reader, struct source *source,
               struct media_info *info)
{
    *input = (struct still_input){
        .source = source, .reporter = source->reporter, .metadata.left_out = source->trailer};
    const sc_picture *stored = &input->picture;
    if (still_use_reader(input, reader) || source_check_size(source, stored->width, stored->height))
        return -1;
    find_pixel_aspect(input);
    const bool transpose = input->orientation.transpose;
    if (crop_resolve(&source->crop, &source->rules, transpose ? stored->height : stored->width,
                     transpose ? stored->width : stored->height, input->reporter) ||
        (source->rules.crop == MEDIA_CROP_BARS && trim_bars(input)))
        return -1;
    *info = (struct media_info){
        .width = source->crop.kept.width,
        .height = source->crop.kept.height,
        .aspect_num = input->aspect_num,
        .aspect_den = input->aspect_den,
        .frames = 1,
        .format = format_by_id(source->kind),
    };
    return 0;
}

void still_release_pixels(struct still_input *input)
{
    sc_picture_free(input->storage);
    input->storage = NULL;
}

int still_replace_pixels(struct still_input *input, sc_picture *picture)
{
    if (!picture)
        return fail_no_memory(input->reporter);
    still_release_pixels(input);
    input->storage = picture;
    input->picture = *picture;
    return 0;
}

static void transpose_jpeg_coding(struct jpeg_coding *coding)
{
    for (int c = 0; c < coding->component_count; c++) {
        struct jpeg_component_coding *turned = &coding->components[c];
        const struct jpeg_component_coding stored = *turned;
        turned->sampling_x = stored.sampling_y;
        turned->sampling_y = stored.sampling_x;
        for (int i = 0; i < 64; i++)
            turned->quantisation[i] = stored.quantisation[i % 8 * 8 + i / 8];
    }
}

int still_decode(struct still_input *input, bool allow_planes)
{
    if (input->is_decoded)
        return 0;
    const int64_t start = sc_clock_ns();
    input->allows_planes = allow_planes;
    if (input->reader->read_pixels(input))
        return -1;
    close_decoder(input);
    if (!orientation_is_upright(input->orientation) &&
        still_replace_pixels(input, orientation_apply(&input->picture, input->orientation)))
        return -1;
    if (input->orientation.transpose)
        transpose_jpeg_coding(&input->metadata.jpeg);
    if (!input->is_reduced)
        input->picture = picture_part(&input->picture, input->source->crop.kept);
    input->is_decoded = true;
    input->decode_ns = sc_clock_ns() - start;
    return 0;
}

void still_close(struct still_input *input)
{
    close_decoder(input);
    still_release_pixels(input);
    metadata_release(&input->metadata);
}

static void fill_with_grey(const sc_picture *picture)
{
    const int pixel_bytes = sc_pixel_size(picture), alpha_bytes = picture->depth > 8 ? 2 : 1;
    for (int plane = 0; plane < sc_plane_count(picture); plane++) {
        const int width = sc_picture_plane(picture, plane).width;
        for (int y = 0; y < sc_picture_plane(picture, plane).height; y++) {
            uint8_t *row = sc_picture_row(picture, plane, y);
            memset(row, 0x80, (size_t)width * (size_t)pixel_bytes);
            if (picture->flags & SC_ALPHA)
                for (int x = 1; x <= width; x++)
                    memset(row + x * pixel_bytes - alpha_bytes, 0xff, (size_t)alpha_bytes);
        }
    }
}

int still_allocate(struct still_input *input, int padded_width, int padded_height)
{
    sc_picture *picture = &input->picture, padded = *picture;
    padded.width = padded_width;
    padded.height = padded_height;
    const int status = sc_picture_alloc(&input->storage, &padded);
    if (status != SC_OK)
        return fail_input(input->reporter, "cannot hold %dx%d pixels: %s", picture->width,
                          picture->height, sc_strerror(status));
    memcpy(picture->plane, input->storage->plane, sizeof picture->plane);
    memcpy(picture->stride, input->storage->stride, sizeof picture->stride);
    if (input->source->rules.salvage)
        fill_with_grey(input->storage);
    return 0;
}

int still_keep(struct still_input *input, struct blob *blob, const void *bytes, size_t size)
{
    return blob_set(blob, bytes, size) ? 0 : fail_no_memory(input->reporter);
}

int still_keep_exif(struct still_input *input, const void *bytes, size_t size)
{
    return blob_set_exif(&input->metadata.exif, bytes, size) ? 0 : fail_no_memory(input->reporter);
}

int still_keep_exif_box(struct still_input *input, const uint8_t *box, size_t size)
{
    if (size <= 4 || big_endian_at(box, 4) >= size - 4)
        return 0;
    const size_t start = 4 + (size_t)big_endian_at(box, 4);
    return still_keep_exif(input, box + start, size - start);
}

int still_convert_cmyk(struct still_input *input, bool inverted)
{
    struct blob *icc = &input->metadata.icc;
    const enum icc_status status = icc_space_of(icc) == ICC_CMYK
                                       ? icc_convert_to_srgb(icc, &input->picture, inverted)
                                       : ICC_UNUSABLE;
    if (status == ICC_NO_MEMORY)
        return fail_no_memory(input->reporter);
    if (status == ICC_UNUSABLE)
        convert_cmyk_to_rgb(&input->picture, inverted);
    blob_clear(icc);
    return 0;
}

int still_damage(struct still_input *input, const char *format, ...)
{
    char cause[sizeof input->reporter->channel->error.cause];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (!input->source->rules.salvage)
        return fail_input(input->reporter, "%s", cause);
    if (!input->salvaged)
        reporter_log(input->reporter, SC_LOG_WARNING, "%s; carving what could be decoded", cause);
    input->salvaged = true;
    return 0;
}
