/* What the readers of all still formats share. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/picture.h"
#include "media/convert.h"
#include "media/icc.h"
#include "media/still.h"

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

int still_keep_exif(struct still_input *input, const void *bytes, size_t size,
                    enum exif_orientation_use use)
{
    const uint8_t *tiff = bytes;
    if (size >= 6 && !memcmp(tiff, "Exif\0", 6)) {
        tiff += 6;
        size -= 6;
    }
    if (use == EXIF_TURNS_PIXELS)
        input->orientation = orientation_from_exif(tiff, size);
    return still_keep(input, &input->metadata.exif, tiff, size);
}

int still_convert_inks(struct still_input *input, bool inverted)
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
