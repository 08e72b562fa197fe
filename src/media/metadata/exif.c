#include "media/metadata/exif.h"

#include <stdlib.h>
#include <string.h>

#include <libexif/exif-data.h>

#include "media/metadata/ifd.h"

/* libexif reads and writes a block as a JPEG holds it. */
static const char PREFIX[6] = "Exif\0";

enum { UNIT_INCH = 2, UNIT_CENTIMETRE = 3, COLOUR_SPACE_SRGB = 1, UPRIGHT = 1 };
enum { ENTRY_SIZE = 12, INLINE_VALUE_SIZE = 4 };

/* Tags that describe the old pixels. The last two are nested blocks with their own thumbnails. */
static const ExifTag stale_tags[] = {
    EXIF_TAG_SUBJECT_AREA,      EXIF_TAG_SUBJECT_LOCATION, EXIF_TAG_STRIP_OFFSETS,
    EXIF_TAG_STRIP_BYTE_COUNTS, EXIF_TAG_ROWS_PER_STRIP,   EXIF_TAG_SUB_IFDS,
    EXIF_TAG_PADDING,           EXIF_TAG_XML_PACKET,       EXIF_TAG_IMAGE_RESOURCES,
};

/* Ranges of tags, first to last, that reveal no place, serial number or owner. */
// clang-format off
static const uint16_t safe_tags[][2] = {
    /* Size, colour and resolution */
    {0x0001, 0x0002}, {0x0100, 0x0103}, {0x0106, 0x0106}, {0x0112, 0x0112}, {0x0115, 0x0115},
    {0x011a, 0x011c}, {0x0128, 0x0128}, {0x012d, 0x012d}, {0x013e, 0x013f}, {0x0211, 0x0214},
    {0x1001, 0x1002}, {0x9000, 0x9000}, {0x9101, 0x9102}, {0xa000, 0xa003}, {0xa500, 0xa500},
    /* Captions, credit, ratings, software, and the make and model of camera and lens */
    {0x010e, 0x0110}, {0x0131, 0x0131}, {0x013b, 0x013b}, {0x4746, 0x4746}, {0x4749, 0x4749},
    {0x8298, 0x8298}, {0x9286, 0x9286}, {0x9c9b, 0x9c9f}, {0xa432, 0xa434}, {0xa436, 0xa43c},
    /* Dates */
    {0x0132, 0x0132}, {0x9003, 0x9004}, {0x9010, 0x9012}, {0x9290, 0x9292},
    /* Exposure */
    {0x829a, 0x829a}, {0x829d, 0x829d}, {0x8822, 0x8822}, {0x8827, 0x8827}, {0x8830, 0x8835},
    {0x9201, 0x920a}, {0xa20b, 0xa210}, {0xa215, 0xa217}, {0xa300, 0xa302}, {0xa401, 0xa40a},
    {0xa40c, 0xa40c}, {0xa460, 0xa462},
};
// clang-format on

/* libexif goes on without whatever it has no memory for, and its allocators take no argument. */
static _Thread_local bool out_of_memory;

static void *allocate(ExifLong size)
{
    void *block = calloc(size ? size : 1, 1);
    out_of_memory |= !block;
    return block;
}

static void *reallocate(void *block, ExifLong size)
{
    void *resized = realloc(block, size ? size : 1);
    out_of_memory |= !resized;
    return resized;
}

/* NULL when out of memory. */
static ExifData *parse(const struct blob *exif)
{
    /* libexif looks no further than a JPEG segment could reach. */
    const unsigned size = exif->size < UINT16_MAX ? (unsigned)exif->size : UINT16_MAX;
    out_of_memory = false;
    ExifMem *memory = exif_mem_new(allocate, reallocate, free);
    ExifData *data = exif_data_new_mem(memory);
    exif_mem_unref(memory);
    uint8_t *segment = allocate(sizeof PREFIX + size);
    if (data && segment) {
        exif_data_unset_option(data, EXIF_DATA_OPTION_IGNORE_UNKNOWN_TAGS);
        exif_data_unset_option(data, EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
        exif_data_set_option(data, EXIF_DATA_OPTION_DONT_CHANGE_MAKER_NOTE);
        memcpy(segment, PREFIX, sizeof PREFIX);
        memcpy(segment + sizeof PREFIX, exif->bytes, size);
        exif_data_load_data(data, segment, sizeof PREFIX + size);
    }
    free(segment);
    if (!out_of_memory)
        return data;
    exif_data_unref(data);
    return NULL;
}

static bool holds(const ExifEntry *entry, ExifFormat format)
{
    return entry && entry->format == format && entry->size >= exif_format_get_size(format);
}

static struct ifd first_ifd(const struct blob *exif)
{
    return ifd_first(span_of_memory(exif->bytes, exif->size));
}

static double read_resolution(struct ifd ifd, ExifTag tag)
{
    const struct ifd_field field = ifd_find(ifd, tag);
    const double numerator = (double)span_number(field.value, 0, 4, ifd.big_endian);
    const double denominator = (double)span_number(field.value, 4, 4, ifd.big_endian);
    return field.type == EXIF_FORMAT_RATIONAL && denominator > 0 ? numerator / denominator : 0;
}

struct density exif_density(const struct blob *exif)
{
    const struct ifd ifd = first_ifd(exif);
    const uint64_t unit = ifd_number_or(ifd, EXIF_TAG_RESOLUTION_UNIT, UNIT_INCH);
    const bool is_relative = unit != UNIT_INCH && unit != UNIT_CENTIMETRE;
    const double scale = unit == UNIT_CENTIMETRE ? 2.54 : 1;
    const double x = scale * read_resolution(ifd, EXIF_TAG_X_RESOLUTION);
    const double y = scale * read_resolution(ifd, EXIF_TAG_Y_RESOLUTION);
    return x > 0 && y > 0 && !(is_relative && x == y) ? (struct density){x, y, is_relative}
                                                      : (struct density){0};
}

bool exif_is_adobe_rgb(const struct blob *exif)
{
    const struct ifd photo = ifd_below(first_ifd(exif), EXIF_TAG_EXIF_IFD_POINTER);
    const struct ifd rules = ifd_below(photo, EXIF_TAG_INTEROPERABILITY_IFD_POINTER);
    char name[3];
    span_read(ifd_find(rules, EXIF_TAG_INTEROPERABILITY_INDEX).value, 0, name, sizeof name);
    return !memcmp(name, "R03", sizeof name) &&
           ifd_number_or(photo, EXIF_TAG_COLOR_SPACE, COLOUR_SPACE_SRGB) != COLOUR_SPACE_SRGB;
}

static void remove_tag(ExifContent *content, ExifTag tag)
{
    exif_content_remove_entry(content, exif_content_get_entry(content, tag));
}

static void remove_all(ExifContent *content)
{
    for (unsigned i = content->count; i > 0; i--)
        exif_content_remove_entry(content, content->entries[i - 1]);
}

/* An absent tag is not added, and one of the wrong type is removed. */
static void replace_short(ExifData *data, ExifIfd ifd, ExifTag tag, ExifShort value)
{
    ExifEntry *entry = exif_content_get_entry(data->ifd[ifd], tag);
    if (holds(entry, EXIF_FORMAT_SHORT))
        exif_set_short(entry->data, exif_data_get_byte_order(data), value);
    else
        remove_tag(data->ifd[ifd], tag);
}

/* An absent side is not added. A side may be stored in 16 or 32 bits. */
static void replace_side(ExifData *data, ExifIfd ifd, ExifTag tag, int side)
{
    ExifEntry *entry = exif_content_get_entry(data->ifd[ifd], tag);
    if (!entry)
        return;
    const bool is_short = entry->format == EXIF_FORMAT_SHORT && side <= UINT16_MAX;
    const ExifFormat format = is_short ? EXIF_FORMAT_SHORT : EXIF_FORMAT_LONG;
    uint8_t *value = reallocate(entry->data, exif_format_get_size(format));
    if (!value)
        return;
    entry->data = value;
    entry->format = format;
    entry->components = 1;
    entry->size = exif_format_get_size(format);
    if (is_short)
        exif_set_short(value, exif_data_get_byte_order(data), (ExifShort)side);
    else
        exif_set_long(value, exif_data_get_byte_order(data), (ExifLong)side);
}

static void replace_size(ExifData *data, int width, int height)
{
    for (ExifIfd ifd = EXIF_IFD_0; ifd <= EXIF_IFD_EXIF; ifd++) {
        replace_side(data, ifd, EXIF_TAG_IMAGE_WIDTH, width);
        replace_side(data, ifd, EXIF_TAG_IMAGE_LENGTH, height);
        replace_side(data, ifd, EXIF_TAG_PIXEL_X_DIMENSION, width);
        replace_side(data, ifd, EXIF_TAG_PIXEL_Y_DIMENSION, height);
    }
    replace_side(data, EXIF_IFD_INTEROPERABILITY, EXIF_TAG_RELATED_IMAGE_WIDTH, width);
    replace_side(data, EXIF_IFD_INTEROPERABILITY, EXIF_TAG_RELATED_IMAGE_LENGTH, height);
}

static bool is_safe(ExifTag tag)
{
    for (size_t i = 0; i < sizeof safe_tags / sizeof *safe_tags; i++)
        if (tag >= safe_tags[i][0] && tag <= safe_tags[i][1])
            return true;
    return false;
}

/* The size of the JPEG that the bytes start with, or 0. Sony and Minolta alter its first byte. */
static size_t jpeg_size_at(const uint8_t *bytes, size_t size)
{
    enum { SOI = 0xd8, EOI = 0xd9, SOS = 0xda, MAX_SEGMENTS = 64 };
    size_t at = 2;
    if (size < at || bytes[1] != SOI)
        return 0;
    for (int i = 0; i < MAX_SEGMENTS && at + 4 <= size && bytes[at] == 0xff; i++) {
        if (i && bytes[at + 1] == SOS) {
            while (++at < size && !(bytes[at - 1] == 0xff && bytes[at] == EOI))
                continue;
            return at < size ? at + 1 : size;
        }
        at += 2 + big_endian_at(bytes + at + 2, 2);
    }
    return 0;
}

static unsigned filter(ExifData *data, bool only_safe)
{
    unsigned left_out = 0;
    for (int ifd = 0; ifd < EXIF_IFD_COUNT; ifd++) {
        for (unsigned i = data->ifd[ifd]->count; i > 0; i--) {
            ExifEntry *entry = data->ifd[ifd]->entries[i - 1];
            if (only_safe && (ifd == EXIF_IFD_GPS || !is_safe(entry->tag))) {
                exif_content_remove_entry(data->ifd[ifd], entry);
                left_out = LEFT_OUT_PRIVATE;
                continue;
            }
            /* Many maker notes hold a preview. It is zeroed, so that offsets stay valid. */
            for (size_t at = 0; entry->data && at < entry->size; at++)
                memset(entry->data + at, 0, jpeg_size_at(entry->data + at, entry->size - at));
        }
    }
    return left_out;
}

static void fit_resolution(ExifData *data, struct exif_changes changes)
{
    ExifEntry *x = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_X_RESOLUTION);
    ExifEntry *y = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_Y_RESOLUTION);
    if (changes.transposed && x && y) {
        x->tag = EXIF_TAG_Y_RESOLUTION;
        y->tag = EXIF_TAG_X_RESOLUTION;
    }
    const ExifEntry *across = changes.transposed ? y : x, *down = changes.transposed ? x : y;
    if (changes.made_square && holds(x, EXIF_FORMAT_RATIONAL) && holds(y, EXIF_FORMAT_RATIONAL))
        memcpy(down->data, across->data, exif_format_get_size(EXIF_FORMAT_RATIONAL));
}

static void edit(ExifData *data, struct exif_changes changes)
{
    remove_all(data->ifd[EXIF_IFD_1]);
    free(data->data); /* the thumbnail */
    data->data = NULL;
    data->size = 0;
    for (size_t i = 0; i < sizeof stale_tags / sizeof *stale_tags; i++) {
        remove_tag(data->ifd[EXIF_IFD_0], stale_tags[i]);
        remove_tag(data->ifd[EXIF_IFD_EXIF], stale_tags[i]);
    }
    replace_size(data, changes.width, changes.height);
    remove_tag(data->ifd[EXIF_IFD_EXIF], EXIF_TAG_ORIENTATION);
    replace_short(data, EXIF_IFD_0, EXIF_TAG_ORIENTATION, UPRIGHT);
    fit_resolution(data, changes);
    if (changes.made_srgb) {
        replace_short(data, EXIF_IFD_EXIF, EXIF_TAG_COLOR_SPACE, COLOUR_SPACE_SRGB);
        remove_all(data->ifd[EXIF_IFD_INTEROPERABILITY]);
    }
}

static void save(ExifData *data, struct blob *exif)
{
    uint8_t *segment = NULL;
    unsigned size = 0;
    exif_data_save_data(data, &segment, &size);
    if (size <= sizeof PREFIX || !blob_set(exif, segment + sizeof PREFIX, size - sizeof PREFIX))
        out_of_memory = true;
    free(segment);
}

/* Where a block has its maker's note; 0 if nowhere. */
static size_t offset_of_note(const struct blob *exif)
{
    const struct ifd photo = ifd_below(first_ifd(exif), EXIF_TAG_EXIF_IFD_POINTER);
    const struct span note = ifd_find(photo, EXIF_TAG_MAKER_NOTE).value;
    return span_size(note) ? (size_t)note.start : 0;
}

/* Many makers' notes point into themselves by offsets from the start of the block, so they only
 * stay readable where they were. Padding takes the place of what was removed before them. */
static void save_with_note_in_place(ExifData *data, struct blob *exif)
{
    const size_t old_offset = offset_of_note(exif);
    save(data, exif);
    const size_t new_offset = offset_of_note(exif);
    if (!new_offset || old_offset > UINT16_MAX ||
        old_offset <= new_offset + ENTRY_SIZE + INLINE_VALUE_SIZE)
        return;
    ExifEntry *padding = exif_entry_new();
    if (padding) {
        padding->tag = EXIF_TAG_PADDING;
        padding->format = EXIF_FORMAT_UNDEFINED;
        padding->components = padding->size = (unsigned)(old_offset - new_offset - ENTRY_SIZE);
        if ((padding->data = calloc(padding->size, 1)))
            exif_content_add_entry(data->ifd[EXIF_IFD_0], padding);
        exif_entry_unref(padding);
    }
    if (exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_PADDING))
        save(data, exif);
    else
        out_of_memory = true;
}

bool exif_refresh(struct blob *exif, struct exif_changes changes, unsigned *left_out)
{
    if (!exif->size)
        return true;
    ExifData *data = parse(exif);
    if (!data)
        return false;
    edit(data, changes);
    *left_out |= filter(data, changes.made_anonymous);
    unsigned count = 0;
    for (int ifd = 0; ifd < EXIF_IFD_COUNT; ifd++)
        count += data->ifd[ifd]->count;
    if (count)
        save_with_note_in_place(data, exif);
    else
        blob_clear(exif);
    exif_data_unref(data);
    return !out_of_memory;
}

void exif_add_credit_to_xmp(const struct blob *exif, struct xmp *xmp)
{
    static const struct {
        ExifTag tag;
        struct xmp_property property;
    } mappings[] = {{EXIF_TAG_COPYRIGHT, {"dc:rights", XMP_ALT}},
                    {EXIF_TAG_ARTIST, {"dc:creator", XMP_SEQ}},
                    {EXIF_TAG_IMAGE_DESCRIPTION, {"dc:description", XMP_ALT}}};
    const struct ifd ifd = first_ifd(exif);
    for (size_t i = 0; i < sizeof mappings / sizeof *mappings; i++) {
        /* The editor's copyright follows the photographer's, after a zero. */
        for (struct span rest = ifd_find(ifd, mappings[i].tag).value; span_size(rest);) {
            const size_t length = strnlen((const char *)exif->bytes + rest.start, span_size(rest));
            xmp_add(xmp, mappings[i].property, exif->bytes + rest.start, length);
            rest = span_skip(rest, length + 1);
        }
    }
}
