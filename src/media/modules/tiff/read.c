/* Reads a TIFF's first page. */
#include <math.h>

#include "media/metadata/iptc.h"
#include "media/modules/tiff/decoder.h"
#include "media/modules/tiff/exif_tags.h"

#define CENTIMETRES_IN_AN_INCH 2.54

static struct density read_density(TIFF *tiff)
{
    float x = 0, y = 0;
    uint16_t unit = RESUNIT_INCH;
    TIFFGetField(tiff, TIFFTAG_XRESOLUTION, &x);
    TIFFGetField(tiff, TIFFTAG_YRESOLUTION, &y);
    TIFFGetField(tiff, TIFFTAG_RESOLUTIONUNIT, &unit);
    if (!(x > 0 && y > 0 && isfinite(x) && isfinite(y)))
        return (struct density){0};
    const double scale = unit == RESUNIT_CENTIMETER ? CENTIMETRES_IN_AN_INCH : 1;
    return (struct density){x * scale, y * scale, unit == RESUNIT_NONE};
}

static int keep_tag(struct still_input *input, struct blob *blob, TIFF *tiff, uint32_t tag)
{
    uint32_t size;
    void *bytes;
    return TIFFGetField(tiff, tag, &size, &bytes) ? still_keep(input, blob, bytes, size) : 0;
}

/* Thumbnails and pyramid levels do not count as pages. The first page is current afterwards. */
static bool survey_pages(struct still_input *input, struct tiff_decoder *decoder)
{
    TIFF *tiff = decoder->file.tiff;
    if (TIFFLastDirectory(tiff))
        return true;
    while (TIFFReadDirectory(tiff)) {
        uint32_t type = 0;
        TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &type);
        type &= FILETYPE_REDUCEDIMAGE | FILETYPE_MASK;
        if (!type) {
            input->metadata.left_out |= LEFT_OUT_PICTURES;
            break;
        }
        if (type == FILETYPE_MASK && !decoder->mask_directory)
            decoder->mask_directory = (int)TIFFCurrentDirectory(tiff);
    }
    return TIFFSetDirectory(tiff, 0);
}

static int read_metadata(struct still_input *input, TIFF *tiff)
{
    struct still_metadata *metadata = &input->metadata;
    uint16_t orientation = ORIENTATION_TOPLEFT;
    TIFFGetField(tiff, TIFFTAG_ORIENTATION, &orientation);
    input->orientation = orientation_from_tag(orientation);
    metadata->density = read_density(tiff);
    if (keep_tag(input, &metadata->icc, tiff, TIFFTAG_ICCPROFILE) ||
        keep_tag(input, &metadata->xmp, tiff, TIFFTAG_XMLPACKET) ||
        keep_tag(input, &metadata->iptc, tiff, TIFFTAG_RICHTIFFIPTC))
        return -1;
    uint32_t size;
    void *resources;
    if (TIFFGetField(tiff, TIFFTAG_PHOTOSHOP, &size, &resources) &&
        !photoshop_read_resources(metadata, resources, size))
        return fail_no_memory(input->reporter);
    return exif_tags_read(input);
}

static int read_header(struct still_input *input)
{
    struct tiff_file *file = input->decoder;
    TIFF *tiff = tiff_open(file, input->source, "rm");
    if (!tiff || !survey_pages(input, input->decoder))
        return file->cursor.overran ? fail_input(input->reporter, "is cut short")
                                    : fail_input(input->reporter, "damaged TIFF: %s", file->error);

    uint32_t width = 0, height = 0;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    if (source_check_size(input->source, width, height))
        return -1;
    input->picture.width = (int)width;
    input->picture.height = (int)height;
    uint16_t compression;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_COMPRESSION, &compression);
    if (!TIFFIsCODECConfigured(compression))
        return fail_input(input->reporter, "TIFF compression %d is not supported", compression);
    input->metadata.lossless = compression != COMPRESSION_JPEG && compression != COMPRESSION_OJPEG;
    /* A tag's value or a later page is missing. */
    if (file->cursor.overran && still_damage(input, "is cut short"))
        return -1;
    return read_metadata(input, tiff);
}

static void close_decoder(void *file)
{
    tiff_close(file);
}

const struct still_reader still_tiff_reader = {
    .decoder_size = sizeof(struct tiff_decoder),
    .read_header = read_header,
    .read_pixels = tiff_decode_pixels,
    .close = close_decoder,
};
