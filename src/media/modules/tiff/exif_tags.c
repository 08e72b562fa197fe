#include "media/modules/tiff/exif_tags.h"

#include <stdlib.h>

#include <libexif/exif-data.h>

#include "media/metadata/ifd.h"

/* A block must fit a JPEG's 64 kB segment. */
enum { HEADER_SIZE = 8, MAX_VALUE_SIZE = 16 * 1024 };

/* The tags of a page that say something about the photo, and not about its storage. */
static bool is_text_tag(unsigned tag)
{
    return tag == TIFFTAG_DOCUMENTNAME || tag == TIFFTAG_IMAGEDESCRIPTION || tag == TIFFTAG_MAKE ||
           tag == TIFFTAG_MODEL || tag == TIFFTAG_SOFTWARE || tag == TIFFTAG_DATETIME ||
           tag == TIFFTAG_ARTIST || tag == TIFFTAG_COPYRIGHT;
}

/* The ratings, title, comment, author, keywords and subject that Windows writes. */
static bool is_windows_tag(unsigned tag)
{
    enum { RATING = 0x4746, RATING_PERCENT = 0x4749 };
    return tag == RATING || tag == RATING_PERCENT ||
           (tag >= EXIF_TAG_XP_TITLE && tag <= EXIF_TAG_XP_SUBJECT);
}

/* These tags hold file offsets, which would be wrong in a copy. */
static bool depends_on_position(unsigned tag)
{
    return tag == EXIF_TAG_MAKER_NOTE || tag == EXIF_TAG_INTEROPERABILITY_IFD_POINTER ||
           tag == EXIF_TAG_EXIF_IFD_POINTER || tag == EXIF_TAG_GPS_INFO_IFD_POINTER;
}

/* A damaged entry is left out. False when out of memory. */
static bool gather_entry(ExifContent *content, bool is_page, struct ifd_field field)
{
    const uint64_t size = span_size(field.value);
    if ((is_page ? !is_text_tag(field.tag) && !is_windows_tag(field.tag)
                 : depends_on_position(field.tag)) ||
        !size || size > MAX_VALUE_SIZE || field.count > size ||
        size != field.count * exif_format_get_size(field.type) ||
        exif_content_get_entry(content, field.tag))
        return true;

    ExifEntry *entry = exif_entry_new();
    if (!entry)
        return false;
    entry->tag = field.tag;
    entry->format = field.type;
    entry->components = field.count;
    entry->size = (unsigned)size;
    entry->data = malloc(size);
    const bool allocated = entry->data;
    if (allocated && span_read(field.value, 0, entry->data, size))
        exif_content_add_entry(content, entry);
    exif_entry_unref(entry);
    return allocated;
}

int exif_tags_read(struct still_input *input)
{
    const struct ifd page = ifd_first(source_span(input->source));
    /* EXIF_IFD_1, a thumbnail's, stays empty. */
    struct ifd directories[] = {[EXIF_IFD_0] = page,
                                [EXIF_IFD_EXIF] = ifd_below(page, TIFFTAG_EXIFIFD),
                                [EXIF_IFD_GPS] = ifd_below(page, TIFFTAG_GPSIFD)};
    ExifData *exif = exif_data_new();
    if (!exif)
        return fail_no_memory(input->reporter);
    exif_data_set_byte_order(exif,
                             page.big_endian ? EXIF_BYTE_ORDER_MOTOROLA : EXIF_BYTE_ORDER_INTEL);
    bool gathered = true, is_empty = true;
    for (int i = EXIF_IFD_0; i <= EXIF_IFD_GPS; i++) {
        for (struct ifd_field field; gathered && ifd_next(&directories[i], &field);) {
            if (field.tag == EXIF_TAG_MAKER_NOTE)
                input->metadata.left_out |= LEFT_OUT_MAKER_NOTE;
            gathered = gather_entry(exif->ifd[i], i == EXIF_IFD_0, field);
        }
        is_empty &= !exif->ifd[i]->count;
    }

    unsigned char *block = NULL;
    unsigned size = 0;
    if (gathered && !is_empty) {
        exif_data_save_data(exif, &block, &size);
        gathered = block;
    }
    exif_data_unref(exif);
    const int status =
        gathered ? still_keep_exif(input, block, size) : fail_no_memory(input->reporter);
    free(block);
    return status;
}

static bool write_field(TIFF *tiff, const struct ifd *ifd, struct ifd_field field)
{
    const uint64_t number = ifd_number(ifd, field, 0);
    if (field.tag == TIFFTAG_EXIFIFD || field.tag == TIFFTAG_GPSIFD)
        return number >= span_size(ifd->file) || TIFFSetField(tiff, field.tag, number);
    const size_t size = span_size(field.value);
    const uint8_t *value = field.value.memory + field.value.start;
    if (is_windows_tag(field.tag) && size && size <= MAX_VALUE_SIZE) {
        const bool is_number = field.type == TIFF_SHORT;
        const TIFFFieldInfo info = {
            field.tag,    TIFF_VARIABLE, TIFF_VARIABLE, is_number ? TIFF_SHORT : TIFF_BYTE,
            FIELD_CUSTOM, true,          true,          "Windows"};
        return !TIFFMergeFieldInfo(tiff, &info, 1) &&
               (is_number ? TIFFSetField(tiff, field.tag, 1, &(uint16_t){(uint16_t)number})
                          : TIFFSetField(tiff, field.tag, (int)size, value));
    }
    struct blob text = {0};
    if (!is_text_tag(field.tag) || !size)
        return true;
    bool written = blob_set(&text, value, size) && blob_append(&text, "", 1);
    /* libtiff stops at a zero, but the editor's copyright follows the photographer's after one. */
    for (size_t i = 0; written && field.tag == TIFFTAG_COPYRIGHT && i < size; i++)
        text.bytes[i] = !text.bytes[i] && text.bytes[i + 1] ? '\n' : text.bytes[i];
    written = written && TIFFSetField(tiff, field.tag, text.bytes);
    blob_clear(&text);
    return written;
}

/* The block is a TIFF file itself. Put at the start of ours, all its offsets stay true, even those
 * in a maker's notes; only its first directory gives way to the page's. */
bool exif_tags_write(struct tiff_file *file, const struct blob *exif)
{
    if (exif->size <= HEADER_SIZE)
        return true;
    struct ifd ifd = ifd_first(span_of_memory(exif->bytes, exif->size));
    for (struct ifd_field field; ifd_next(&ifd, &field);)
        if (!write_field(file->tiff, &ifd, field))
            return false;
    return tiff_append(file, exif->bytes + HEADER_SIZE, exif->size - HEADER_SIZE);
}
