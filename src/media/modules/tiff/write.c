#include <stdlib.h>
#include <string.h>

#include "media/colour_table.h"
#include "media/convert.h"
#include "media/module.h"
#include "media/modules/tiff/decoder.h"
#include "media/modules/tiff/exif_tags.h"
#include "media/still/writer.h"

/* After the predictor, Deflate's fastest level does nearly as well as its others. */
enum { DEFLATE_LEVEL = 1, STRIP_BYTES = 256 * 1024 };

/* Classic offsets have 32 bits, and noise grows a little when it is compressed. */
#define MAX_CLASSIC_BYTES INT64_C(4000000000)

static size_t row_bytes(const sc_picture *picture, bool bilevel)
{
    const size_t width = (size_t)picture->width;
    return bilevel ? (width + 7) / 8 : width * sc_pixel_size(picture);
}

static bool set_layout(TIFF *tiff, const sc_picture *picture, bool bilevel)
{
    const int photometric = bilevel                      ? PHOTOMETRIC_MINISWHITE
                            : picture->colour == SC_GREY ? PHOTOMETRIC_MINISBLACK
                                                         : PHOTOMETRIC_RGB;
    const uint16_t alpha = EXTRASAMPLE_UNASSALPHA;
    return TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, picture->width) &&
           TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, picture->height) &&
           TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, bilevel ? 1 : picture->depth) &&
           TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, sc_channel_count(picture)) &&
           TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, photometric) &&
           TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) &&
           (!(picture->flags & SC_ALPHA) || TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &alpha));
}

static bool set_palette(TIFF *tiff, const struct colour_table *table)
{
    uint16_t map[3][MAX_TABLE_COLOURS];
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < MAX_TABLE_COLOURS; i++)
            map[c][i] = (uint16_t)sample_rescale(table->colours[i] >> (16 - 8 * c) & 0xff, 8, 16);
    return TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_PALETTE) &&
           TIFFSetField(tiff, TIFFTAG_COLORMAP, map[0], map[1], map[2]) &&
           TIFFSetField(tiff, TIFFTAG_PREDICTOR, PREDICTOR_NONE);
}

static bool set_compression(TIFF *tiff, bool bilevel)
{
    if (bilevel)
        return TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_CCITTFAX4);
    return TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE) &&
           TIFFSetField(tiff, TIFFTAG_ZIPQUALITY, DEFLATE_LEVEL) &&
           TIFFSetField(tiff, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
}

static bool set_blob(TIFF *tiff, uint32_t tag, const struct blob *blob)
{
    return !blob->size || TIFFSetField(tiff, tag, (uint32_t)blob->size, blob->bytes);
}

static bool set_density(TIFF *tiff, const struct density *density)
{
    return density->x <= 0 || density->y <= 0 ||
           (TIFFSetField(tiff, TIFFTAG_XRESOLUTION, density->x) &&
            TIFFSetField(tiff, TIFFTAG_YRESOLUTION, density->y) &&
            TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT,
                         density->is_relative ? RESUNIT_NONE : RESUNIT_INCH));
}

/* Through a copy, since a strip has no padding and libtiff changes what it is given. */
static bool write_strips(struct tiff_file *file, const sc_picture *picture, bool bilevel)
{
    const size_t size = row_bytes(picture, bilevel);
    const int strip_rows = sc_min((int)(STRIP_BYTES / size) + 1, picture->height);
    uint8_t *strip = malloc(size * strip_rows);
    file->exhausted |= !strip;
    bool written = strip && TIFFSetField(file->tiff, TIFFTAG_ROWSPERSTRIP, strip_rows);
    for (int y = 0; written && y < picture->height; y++) {
        uint8_t *row = strip + y % strip_rows * size;
        if (bilevel)
            samples_pack(row, sc_picture_row(picture, 0, y), picture->width, 1, UINT8_MAX);
        else
            memcpy(row, sc_picture_row(picture, 0, y), size);
        if ((y + 1) % strip_rows == 0 || y + 1 == picture->height)
            written =
                TIFFWriteEncodedStrip(file->tiff, y / strip_rows, strip, row + size - strip) >= 0;
    }
    free(strip);
    return written;
}

static int write_tiff(const struct destination *destination, const sc_picture *picture,
                      const struct still_metadata *metadata)
{
    const bool bilevel = samples_are_bilevel(picture);
    sc_picture stored = *picture;
    struct colour_table table = {0};
    if (metadata->has_palette && !(picture->flags & SC_ALPHA))
        colour_table_apply(&table, &stored);
    const bool big = (int64_t)row_bytes(picture, bilevel) * picture->height > MAX_CLASSIC_BYTES;
    /* The file takes the byte order of its EXIF. */
    const char *classic_mode = metadata->exif.size && metadata->exif.bytes[0] == 'M' ? "wb" : "wl";
    if (big && metadata->exif.size)
        reporter_log(destination->reporter, SC_LOG_WARNING, "EXIF is not kept in a BigTIFF file");

    struct tiff_file file = {0};
    TIFF *tiff = tiff_open(&file, NULL, big ? "w8" : classic_mode);
    const bool encoded =
        tiff && set_layout(tiff, &stored, bilevel) && set_compression(tiff, bilevel) &&
        (!table.count || set_palette(tiff, &table)) && set_density(tiff, &metadata->density) &&
        set_blob(tiff, TIFFTAG_ICCPROFILE, &metadata->icc) &&
        set_blob(tiff, TIFFTAG_XMLPACKET, &metadata->xmp) &&
        set_blob(tiff, TIFFTAG_RICHTIFFIPTC, &metadata->iptc) &&
        (big || exif_tags_write(&file, &metadata->exif)) && write_strips(&file, &stored, bilevel) &&
        TIFFWriteDirectory(tiff);
    tiff_close(&file);

    int status;
    if (encoded && !file.exhausted)
        status = output_file_write(destination->file, file.output.bytes, file.output.size);
    else if (file.exhausted || !file.error[0])
        status = fail_no_memory(destination->reporter);
    else
        status = fail_output(destination->reporter, "cannot write TIFF: %s", file.error);
    blob_clear(&file.output);
    return status;
}

static const struct still_writer still_tiff_writer = {
    .takes_grey = true,
    .takes_alpha = true,
    .takes_16_bits = true,
    .takes_icc = true,
    .takes_exif = true,
    .takes_xmp = true,
    .takes_iptc = true,
    .max_side = SC_MAX_SIDE,
    .write = write_tiff,
};

MODULE_EXPORT const struct still_module seamcarve_still_module = {
    .version = SC_VERSION,
    .reader = &still_tiff_reader,
    .writers = {[FORMAT_TIFF] = &still_tiff_writer},
};
