#include "media/modules/tiff/exif_tags.h"

#include <stdlib.h>
#include <string.h>

#include <libexif/exif-data.h>

#include "media/bytes.h"

/* A block must fit a JPEG's 64 kB segment. */
enum { HEADER_SIZE = 8, MAX_VALUE_SIZE = 16 * 1024, MAX_ENTRIES = 512 };

/* The tags of a page that say something about the photo, and not about its storage. */
static const uint16_t text_tags[] = {
    TIFFTAG_DOCUMENTNAME, TIFFTAG_IMAGEDESCRIPTION, TIFFTAG_MAKE,   TIFFTAG_MODEL,
    TIFFTAG_SOFTWARE,     TIFFTAG_DATETIME,         TIFFTAG_ARTIST, TIFFTAG_COPYRIGHT,
};

static bool is_text_tag(unsigned tag)
{
    for (size_t i = 0; i < sizeof text_tags / sizeof *text_tags; i++)
        if (text_tags[i] == tag)
            return true;
    return false;
}

struct collector {
    struct input_cursor cursor;
    bool big_endian;
    int word_size; /* of counts and offsets: 8 in BigTIFF, else 4 */
    ExifData *exif;
    int entry_count;
    bool has_maker_note;
};

static bool read_at(struct collector *collector, uint64_t offset, void *bytes, size_t size)
{
    collector->cursor.position = (int64_t)offset;
    return input_cursor_read(&collector->cursor, bytes, size) == (ptrdiff_t)size;
}

/* Offsets in these would point at nothing. */
static bool depends_on_position(unsigned tag)
{
    return tag == EXIF_TAG_MAKER_NOTE || tag == EXIF_TAG_INTEROPERABILITY_IFD_POINTER ||
           tag == EXIF_TAG_EXIF_IFD_POINTER || tag == EXIF_TAG_GPS_INFO_IFD_POINTER;
}

/* A damaged entry is left out. False when out of memory. */
static bool gather_entry(struct collector *collector, ExifIfd directory, const uint8_t *field)
{
    const bool big_endian = collector->big_endian;
    const int word_size = collector->word_size;
    const unsigned tag = (unsigned)number_at(field, 2, big_endian);
    const ExifFormat format = (ExifFormat)number_at(field + 2, 2, big_endian);
    const uint64_t count = number_at(field + 4, word_size, big_endian);
    const uint64_t size = count * exif_format_get_size(format);
    ExifContent *content = collector->exif->ifd[directory];
    collector->has_maker_note |= tag == EXIF_TAG_MAKER_NOTE;
    if ((directory == EXIF_IFD_0 ? !is_text_tag(tag) : depends_on_position(tag)) || !size ||
        count > MAX_VALUE_SIZE || size > MAX_VALUE_SIZE || exif_content_get_entry(content, tag))
        return true;

    ExifEntry *entry = exif_entry_new();
    if (!entry)
        return false;
    entry->tag = tag;
    entry->format = format;
    entry->components = count;
    entry->size = (unsigned)size;
    entry->data = malloc(size);
    const bool allocated = entry->data;
    const uint8_t *value = field + 4 + word_size;
    const bool is_inline = size <= (uint64_t)word_size;
    if (allocated && is_inline)
        memcpy(entry->data, value, size);
    if (allocated && (is_inline || read_at(collector, number_at(value, word_size, big_endian),
                                           entry->data, size))) {
        exif_content_add_entry(content, entry);
        collector->entry_count++;
    }
    exif_entry_unref(entry);
    return allocated;
}

static bool gather_directory(struct collector *collector, ExifIfd directory, uint64_t offset)
{
    const int count_size = collector->word_size == 8 ? 8 : 2;
    const size_t field_size = 4 + 2 * (size_t)collector->word_size;
    uint8_t field[20];
    if (!offset || !read_at(collector, offset, field, (size_t)count_size))
        return true;
    const uint64_t count = number_at(field, count_size, collector->big_endian);
    for (uint64_t i = 0; i < count && i < MAX_ENTRIES; i++) {
        if (!read_at(collector, offset + count_size + i * field_size, field, field_size))
            break;
        if (!gather_entry(collector, directory, field))
            return false;
    }
    return true;
}

int exif_tags_read(struct still_input *input, TIFF *tiff)
{
    struct collector collector = {
        .cursor.source = input->source,
        .big_endian = TIFFIsBigEndian(tiff),
        .word_size = TIFFIsBigTIFF(tiff) ? 8 : 4,
        .exif = exif_data_new(),
    };
    if (!collector.exif)
        return fail_no_memory(input->reporter);
    exif_data_set_byte_order(collector.exif, collector.big_endian ? EXIF_BYTE_ORDER_MOTOROLA
                                                                  : EXIF_BYTE_ORDER_INTEL);
    uint64_t exif_offset = 0, gps_offset = 0;
    TIFFGetField(tiff, TIFFTAG_EXIFIFD, &exif_offset);
    TIFFGetField(tiff, TIFFTAG_GPSIFD, &gps_offset);
    bool gathered = gather_directory(&collector, EXIF_IFD_0, TIFFCurrentDirOffset(tiff)) &&
                    gather_directory(&collector, EXIF_IFD_EXIF, exif_offset) &&
                    gather_directory(&collector, EXIF_IFD_GPS, gps_offset);
    if (collector.has_maker_note)
        input->metadata.left_out |= LEFT_OUT_MAKER_NOTE;

    unsigned char *block = NULL;
    unsigned size = 0;
    if (gathered && collector.entry_count) {
        exif_data_save_data(collector.exif, &block, &size);
        gathered = block;
    }
    exif_data_unref(collector.exif);
    const int status = !gathered ? fail_no_memory(input->reporter)
                       : block   ? still_keep_exif(input, block, size, EXIF_DOES_NOT_TURN_PIXELS)
                                 : 0;
    free(block);
    return status;
}

static bool write_field(TIFF *tiff, const struct blob *exif, const uint8_t *field)
{
    const bool big_endian = exif_tags_are_big_endian(exif);
    const uint32_t tag = (uint32_t)number_at(field, 2, big_endian);
    const uint64_t count = number_at(field + 4, 4, big_endian),
                   offset = number_at(field + 8, 4, big_endian);
    if (tag == TIFFTAG_EXIFIFD || tag == TIFFTAG_GPSIFD)
        return offset >= exif->size || TIFFSetField(tiff, tag, offset);
    if (!is_text_tag(tag) || (count > 4 && offset + count > exif->size))
        return true;
    char *text = strndup((const char *)(count > 4 ? exif->bytes + offset : field + 8), count);
    const bool written = text && TIFFSetField(tiff, tag, text);
    free(text);
    return written;
}

/* The block is a TIFF file itself. Put at the start of ours, all its offsets stay true, even those
 * in a maker's notes; only its first directory gives way to the page's. */
bool exif_tags_write(TIFF *tiff, struct tiff_memory *memory, const struct blob *exif)
{
    enum { FIELD_SIZE = 12 };
    if (exif->size <= HEADER_SIZE)
        return true;
    const bool big_endian = exif_tags_are_big_endian(exif);
    uint64_t offset = number_at(exif->bytes + 4, 4, big_endian);
    if (offset + 2 > exif->size)
        return true;
    uint64_t count = number_at(exif->bytes + offset, 2, big_endian);
    for (offset += 2; count && offset + FIELD_SIZE <= exif->size; count--, offset += FIELD_SIZE)
        if (!write_field(tiff, exif, exif->bytes + offset))
            return false;
    return tiff_memory_append(memory, exif->bytes + HEADER_SIZE, exif->size - HEADER_SIZE);
}
