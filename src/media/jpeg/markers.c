#include "media/jpeg/markers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MARKER_EXIF_OR_XMP = JPEG_APP0 + 1, MARKER_ICC = JPEG_APP0 + 2 };
/* A piece of a profile starts with its prefix, its number from 1, and the count of pieces. */
enum { ICC_NUMBER_OFFSET = 12, ICC_HEAD_SIZE = 14, MAX_PIECES = 255 };
enum { UNIT_NONE, UNIT_INCH, UNIT_CENTIMETRE };

/* Each with its closing zero. */
static const char EXIF_PREFIX[] = "Exif\0", XMP_PREFIX[] = "http://ns.adobe.com/xap/1.0/";
static const char ICC_PREFIX[] = "ICC_PROFILE";

void markers_enable(j_decompress_ptr jpeg)
{
    jpeg_save_markers(jpeg, MARKER_EXIF_OR_XMP, JPEG_MAX_SEGMENT_SIZE);
    jpeg_save_markers(jpeg, MARKER_ICC, JPEG_MAX_SEGMENT_SIZE);
}

static jpeg_saved_marker_ptr find(j_decompress_ptr jpeg, const char *prefix, size_t size)
{
    jpeg_saved_marker_ptr marker = jpeg->marker_list;
    while (marker && !(marker->marker == MARKER_EXIF_OR_XMP && marker->data_length > size &&
                       !memcmp(marker->data, prefix, size)))
        marker = marker->next;
    return marker;
}

/* jpeg_read_icc_profile() refuses to work on a 12-bit or lossless file. A missing piece leaves the
 * profile shorter than it says it is, which the flow checks. */
static int read_profile(struct still_input *input, j_decompress_ptr jpeg)
{
    jpeg_saved_marker_ptr pieces[MAX_PIECES + 1] = {0};
    size_t size = 0;
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next) {
        if (marker->marker == MARKER_ICC && marker->data_length > ICC_HEAD_SIZE &&
            !memcmp(marker->data, ICC_PREFIX, sizeof ICC_PREFIX) &&
            !pieces[marker->data[ICC_NUMBER_OFFSET]]) {
            pieces[marker->data[ICC_NUMBER_OFFSET]] = marker;
            size += marker->data_length - ICC_HEAD_SIZE;
        }
    }
    struct blob *icc = &input->metadata.icc;
    if (!size)
        return 0;
    if (!(icc->bytes = malloc(size)))
        return fail_no_memory(input->reporter);
    for (int i = 0; i <= MAX_PIECES; i++) {
        if (pieces[i]) {
            const size_t length = pieces[i]->data_length - ICC_HEAD_SIZE;
            memcpy(icc->bytes + icc->size, pieces[i]->data + ICC_HEAD_SIZE, length);
            icc->size += length;
        }
    }
    return 0;
}

static struct density read_density(j_decompress_ptr jpeg)
{
    const bool is_relative = jpeg->density_unit == UNIT_NONE;
    if (!jpeg->saw_JFIF_marker || (is_relative && jpeg->X_density == jpeg->Y_density))
        return (struct density){0};
    const double scale = jpeg->density_unit == UNIT_CENTIMETRE ? 2.54 : 1;
    return (struct density){jpeg->X_density * scale, jpeg->Y_density * scale, is_relative};
}

int markers_read(struct still_input *input, j_decompress_ptr jpeg)
{
    struct still_metadata *metadata = &input->metadata;
    metadata->density = read_density(jpeg);
    if (read_profile(input, jpeg))
        return -1;

    /* Some cameras end the prefix with 0xff. */
    jpeg_saved_marker_ptr exif = find(jpeg, EXIF_PREFIX, sizeof EXIF_PREFIX - 1);
    if (exif && still_keep_exif(input, exif->data + sizeof EXIF_PREFIX,
                                exif->data_length - sizeof EXIF_PREFIX, EXIF_TURNS_PIXELS))
        return -1;
    jpeg_saved_marker_ptr xmp = find(jpeg, XMP_PREFIX, sizeof XMP_PREFIX);
    return xmp ? still_keep(input, &metadata->xmp, xmp->data + sizeof XMP_PREFIX,
                            xmp->data_length - sizeof XMP_PREFIX)
               : 0;
}

void markers_set_density(j_compress_ptr jpeg, struct density density)
{
    if (density.x < 1 || density.y < 1 || density.x > UINT16_MAX || density.y > UINT16_MAX)
        return;
    jpeg->density_unit = density.is_relative ? UNIT_NONE : UNIT_INCH;
    jpeg->X_density = (UINT16)lround(density.x);
    jpeg->Y_density = (UINT16)lround(density.y);
}

static void write_segment(j_compress_ptr jpeg, int marker, const void *prefix, size_t prefix_size,
                          const struct blob *content)
{
    if (!content->size)
        return;
    jpeg_write_m_header(jpeg, marker, (unsigned)(prefix_size + content->size));
    for (size_t i = 0; i < prefix_size; i++)
        jpeg_write_m_byte(jpeg, ((const uint8_t *)prefix)[i]);
    for (size_t i = 0; i < content->size; i++)
        jpeg_write_m_byte(jpeg, content->bytes[i]);
}

void markers_write(j_compress_ptr jpeg, const struct still_metadata *metadata)
{
    write_segment(jpeg, MARKER_EXIF_OR_XMP, EXIF_PREFIX, sizeof EXIF_PREFIX, &metadata->exif);
    write_segment(jpeg, MARKER_EXIF_OR_XMP, XMP_PREFIX, sizeof XMP_PREFIX, &metadata->xmp);
    if (metadata->icc.size)
        jpeg_write_icc_profile(jpeg, metadata->icc.bytes, (unsigned)metadata->icc.size);
}
