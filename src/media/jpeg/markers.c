#include "media/jpeg/markers.h"

#include <math.h>
#include <string.h>

#include "core/util/common.h"
#include "media/metadata/iptc.h"
#include "media/metadata/mpf.h"
#include "media/metadata/text.h"

enum {
    MARKER_EXIF_OR_XMP = JPEG_APP0 + 1,
    MARKER_ICC = JPEG_APP0 + 2,
    MARKER_PHOTOSHOP = JPEG_APP0 + 13,
    MARKER_ADOBE = JPEG_APP0 + 14,
    LAST_APPLICATION_MARKER = JPEG_APP0 + 15,
};
/* A piece of a profile starts with its prefix, its number from 1, and the count of pieces. */
enum { ICC_NUMBER_OFFSET = 12, ICC_HEAD_SIZE = 14, MAX_PIECES = 255 };
enum { UNIT_NONE, UNIT_INCH, UNIT_CENTIMETRE };

/* Each with its closing zero. */
static const char EXIF_PREFIX[] = "Exif\0", XMP_PREFIX[] = "http://ns.adobe.com/xap/1.0/";
static const char EXTENSION_PREFIX[] = "http://ns.adobe.com/xmp/extension/";
static const char ICC_PREFIX[] = "ICC_PROFILE", PHOTOSHOP_PREFIX[] = "Photoshop 3.0";

void markers_enable(j_decompress_ptr jpeg)
{
    /* libjpeg itself reads JFIF's and Adobe's. */
    for (int marker = MARKER_EXIF_OR_XMP; marker <= LAST_APPLICATION_MARKER; marker++)
        if (marker != MARKER_ADOBE)
            jpeg_save_markers(jpeg, marker, JPEG_MAX_SEGMENT_SIZE);
    jpeg_save_markers(jpeg, JPEG_COM, JPEG_MAX_SEGMENT_SIZE);
}

/* Whether a segment has the first `size` bytes of `prefix`, and something after them. */
static bool starts_with(jpeg_saved_marker_ptr marker, const char *prefix, size_t size)
{
    return marker->data_length > size && !memcmp(marker->data, prefix, size);
}

static jpeg_saved_marker_ptr find(j_decompress_ptr jpeg, const char *prefix, size_t size)
{
    jpeg_saved_marker_ptr marker = jpeg->marker_list;
    while (marker && !(marker->marker == MARKER_EXIF_OR_XMP && starts_with(marker, prefix, size)))
        marker = marker->next;
    return marker;
}

/* Appends what follows the head of a segment, if there is a segment. */
static bool append_content(struct blob *blob, jpeg_saved_marker_ptr marker, size_t head_size)
{
    return !marker || blob_append(blob, marker->data + head_size, marker->data_length - head_size);
}

/* jpeg_read_icc_profile() refuses 12-bit and lossless files. A missing piece leaves the profile
 * shorter than it declares, which is checked later. */
static bool read_profile(struct blob *profile, j_decompress_ptr jpeg)
{
    jpeg_saved_marker_ptr pieces[MAX_PIECES + 1] = {0};
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
        if (marker->marker == MARKER_ICC && marker->data_length > ICC_HEAD_SIZE &&
            starts_with(marker, ICC_PREFIX, sizeof ICC_PREFIX) &&
            !pieces[marker->data[ICC_NUMBER_OFFSET]])
            pieces[marker->data[ICC_NUMBER_OFFSET]] = marker;
    for (int i = 0; i <= MAX_PIECES; i++)
        if (!append_content(profile, pieces[i], ICC_HEAD_SIZE))
            return false;
    return true;
}

static struct density read_density(j_decompress_ptr jpeg)
{
    const bool is_relative = jpeg->density_unit == UNIT_NONE;
    if (!jpeg->saw_JFIF_marker || (is_relative && jpeg->X_density == jpeg->Y_density))
        return (struct density){0};
    const double scale = jpeg->density_unit == UNIT_CENTIMETRE ? 2.54 : 1;
    return (struct density){jpeg->X_density * scale, jpeg->Y_density * scale, is_relative};
}

static unsigned left_out_with(jpeg_saved_marker_ptr marker)
{
    static const struct {
        const char *prefix;
        unsigned left_out;
    } kinds[] = {
        {EXIF_PREFIX, 0},
        {XMP_PREFIX, 0},
        {ICC_PREFIX, 0},
        {"FPXR", 0}, /* a preview */
        {EXTENSION_PREFIX, 0},
        {"urn:iso:std:iso:ts:21496", LEFT_OUT_GAIN_MAP},
        {"JP", LEFT_OUT_CREDENTIALS},
    };
    if (starts_with(marker, "MPF", 3))
        return mpf_read(span_of_memory(marker->data + 4, marker->data_length - 4)).left_out;
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (starts_with(marker, kinds[i].prefix, strlen(kinds[i].prefix)))
            return kinds[i].left_out;
    /* Cameras pad with segments of zeros. */
    return sc_is_zeroed(marker->data, marker->data_length) ? 0 : LEFT_OUT_APPLICATION_DATA;
}

/* Photoshop's resources run on from one segment to the next. */
static bool read_other_segments(struct still_metadata *metadata, j_decompress_ptr jpeg)
{
    struct blob resources = {0};
    bool kept = true;
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker && kept; marker = marker->next) {
        if (marker->marker == JPEG_COM)
            kept = metadata_add_comment(metadata, marker->data, marker->data_length);
        else if (marker->marker == MARKER_PHOTOSHOP &&
                 starts_with(marker, PHOTOSHOP_PREFIX, strlen(PHOTOSHOP_PREFIX)))
            kept = append_content(&resources, marker, sizeof PHOTOSHOP_PREFIX);
        else
            metadata->left_out |= left_out_with(marker);
    }
    kept = kept && photoshop_read_resources(metadata, resources.bytes, resources.size);
    blob_clear(&resources);
    return kept;
}

/* A second packet comes in pieces, each after a digest, the whole size and its own offset. */
static bool append_extended_xmp(struct still_metadata *metadata, j_decompress_ptr jpeg)
{
    enum { AT_OFFSET = sizeof EXTENSION_PREFIX + 32 + 4, HEAD_SIZE = AT_OFFSET + 4 };
    const size_t start = metadata->xmp.size;
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next) {
        if (marker->data_length <= HEAD_SIZE ||
            !starts_with(marker, EXTENSION_PREFIX, strlen(EXTENSION_PREFIX)))
            continue;
        if (big_endian_at(marker->data + AT_OFFSET, 4) != metadata->xmp.size - start)
            metadata->left_out |= LEFT_OUT_EXTENDED_XMP;
        else if (!append_content(&metadata->xmp, marker, HEAD_SIZE))
            return false;
    }
    return true;
}

bool markers_read(struct still_metadata *metadata, j_decompress_ptr jpeg)
{
    metadata->density = read_density(jpeg);
    /* Some cameras end the prefix with 0xff. */
    jpeg_saved_marker_ptr exif = find(jpeg, EXIF_PREFIX, sizeof EXIF_PREFIX - 1);
    jpeg_saved_marker_ptr xmp = find(jpeg, XMP_PREFIX, sizeof XMP_PREFIX);
    return read_profile(&metadata->icc, jpeg) && read_other_segments(metadata, jpeg) &&
           (!exif || blob_set_exif(&metadata->exif, exif->data + sizeof EXIF_PREFIX,
                                   exif->data_length - sizeof EXIF_PREFIX)) &&
           append_content(&metadata->xmp, xmp, sizeof XMP_PREFIX) &&
           append_extended_xmp(metadata, jpeg);
}

void markers_set_density(j_compress_ptr jpeg, struct density density)
{
    if (density.x < 1 || density.y < 1 || density.x > UINT16_MAX || density.y > UINT16_MAX)
        return;
    jpeg->density_unit = density.is_relative ? UNIT_NONE : UNIT_INCH;
    jpeg->X_density = (UINT16)lround(density.x);
    jpeg->Y_density = (UINT16)lround(density.y);
}

static void write_bytes(j_compress_ptr jpeg, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        jpeg_write_m_byte(jpeg, ((const uint8_t *)bytes)[i]);
}

static void write_segment(j_compress_ptr jpeg, const char *prefix, size_t prefix_size,
                          const struct blob *content)
{
    if (!content->size)
        return;
    jpeg_write_m_header(jpeg, MARKER_EXIF_OR_XMP, (unsigned)(prefix_size + content->size));
    write_bytes(jpeg, prefix, prefix_size);
    write_bytes(jpeg, content->bytes, content->size);
}

/* As a Photoshop resource with no name, padded to an even length. */
static void write_iptc(j_compress_ptr jpeg, const struct blob *iptc)
{
    const uint8_t head[] = {
        '8', 'B', 'I', 'M', PHOTOSHOP_IPTC_RESOURCE >> 8, PHOTOSHOP_IPTC_RESOURCE & 0xff,
        0,   0,   0,   0,   (uint8_t)(iptc->size >> 8),   (uint8_t)iptc->size};
    const size_t padding = iptc->size % 2;
    jpeg_write_m_header(jpeg, MARKER_PHOTOSHOP,
                        (unsigned)(sizeof PHOTOSHOP_PREFIX + sizeof head + iptc->size + padding));
    write_bytes(jpeg, PHOTOSHOP_PREFIX, sizeof PHOTOSHOP_PREFIX);
    write_bytes(jpeg, head, sizeof head);
    write_bytes(jpeg, iptc->bytes, iptc->size);
    write_bytes(jpeg, "", padding);
}

void markers_write(j_compress_ptr jpeg, const struct still_metadata *metadata)
{
    write_segment(jpeg, EXIF_PREFIX, sizeof EXIF_PREFIX, &metadata->exif);
    write_segment(jpeg, XMP_PREFIX, sizeof XMP_PREFIX, &metadata->xmp);
    if (metadata->icc.size)
        jpeg_write_icc_profile(jpeg, metadata->icc.bytes, (unsigned)metadata->icc.size);
    if (metadata->iptc.size)
        write_iptc(jpeg, &metadata->iptc);
    for (struct text_entry text = {0}; texts_next(&metadata->texts, &text);)
        for (size_t size; (size = strnlen(text.value, JPEG_MAX_SEGMENT_SIZE)); text.value += size)
            jpeg_write_marker(jpeg, JPEG_COM, (const JOCTET *)text.value, (unsigned)size);
}
