#include "media/metadata/iptc.h"

#include <stdio.h>
#include <string.h>

#include "media/bytes.h"

bool photoshop_read_resources(struct still_metadata *metadata, const uint8_t *bytes, size_t size)
{
    enum { AT_NAME = 6, LEAST_SIZE = 12, FIRST_PATH = 2000, LAST_PATH = 2997 };
    for (size_t at = 0; at + LEAST_SIZE <= size && !memcmp(bytes + at, "8BIM", 4);) {
        const unsigned id = big_endian_at(bytes + at + 4, 2);
        /* The name and the data are each padded to an even length. */
        at += AT_NAME + (bytes[at + AT_NAME] + 2u) / 2 * 2 + 4;
        if (at > size || big_endian_at(bytes + at - 4, 4) > size - at)
            break;
        const size_t length = big_endian_at(bytes + at - 4, 4);
        if (id == PHOTOSHOP_IPTC_RESOURCE && !metadata->iptc.size &&
            !blob_set(&metadata->iptc, bytes + at, length))
            return false;
        if (id >= FIRST_PATH && id <= LAST_PATH)
            metadata->left_out |= LEFT_OUT_PATHS;
        at += length + length % 2;
    }
    return true;
}

enum { ENVELOPE_RECORD = 1, APPLICATION_RECORD = 2, RECORD_VERSION = 0 };

struct dataset {
    int record, number;
    const uint8_t *value;
    size_t size;
    size_t start, end; /* in the block */
};

/* Moves on from a dataset, or from a zeroed one to the first. False at the end, or at damage. */
static bool next_dataset(const struct blob *iptc, struct dataset *set)
{
    enum { TAG_MARKER = 0x1c, HEAD_SIZE = 5, EXTENDED = 0x8000 };
    const size_t start = set->end;
    if (iptc->size - start < HEAD_SIZE || iptc->bytes[start] != TAG_MARKER)
        return false;
    const uint8_t *head = iptc->bytes + start;
    size_t at = start + HEAD_SIZE, size = big_endian_at(head + 3, 2);
    if (size & EXTENDED) {
        const size_t digits = size - EXTENDED;
        if (digits > 4 || digits > iptc->size - at)
            return false;
        size = big_endian_at(iptc->bytes + at, (int)digits);
        at += digits;
    }
    if (size > iptc->size - at)
        return false;
    *set = (struct dataset){head[1], head[2], iptc->bytes + at, size, start, at + size};
    return true;
}

static bool is_among(const struct dataset *set, const uint8_t *numbers, size_t count)
{
    return set->record == APPLICATION_RECORD && memchr(numbers, set->number, count);
}

static bool is_bookkeeping(const struct dataset *set)
{
    return set->record == ENVELOPE_RECORD || set->number == RECORD_VERSION;
}

void iptc_remove_stale(struct blob *iptc, bool private_too)
{
    /* Rasterised caption, orientation and preview; places and the owner's ID. */
    static const uint8_t stale[] = {125, 131, 200, 201, 202};
    static const uint8_t private[] = {26, 27, 90, 92, 95, 100, 101, 188};
    size_t written = 0;
    bool says_something = false;
    for (struct dataset set = {0}; next_dataset(iptc, &set);) {
        if (is_among(&set, stale, sizeof stale) ||
            (private_too && is_among(&set, private, sizeof private)))
            continue;
        memmove(iptc->bytes + written, iptc->bytes + set.start, set.end - set.start);
        written += set.end - set.start;
        says_something |= !is_bookkeeping(&set);
    }
    iptc->size = written;
    if (!says_something)
        blob_clear(iptc);
}

static const struct mapping {
    struct xmp_property property;
    int number, time_number; /* a date has its time in another dataset */
} mappings[] = {
    {{"dc:title", XMP_ALT}, 5, 0},
    {{"photoshop:Urgency", XMP_TEXT}, 10, 0},
    {{"Iptc4xmpCore:SubjectCode", XMP_BAG}, 12, 0},
    {{"photoshop:Category", XMP_TEXT}, 15, 0},
    {{"photoshop:SupplementalCategories", XMP_BAG}, 20, 0},
    {{"dc:subject", XMP_BAG}, 25, 0},
    {{"photoshop:Instructions", XMP_TEXT}, 40, 0},
    {{"photoshop:DateCreated", XMP_TEXT}, 55, 60},
    {{"xmp:CreateDate", XMP_TEXT}, 62, 63},
    {{"xmp:CreatorTool", XMP_TEXT}, 65, 0},
    {{"dc:creator", XMP_SEQ}, 80, 0},
    {{"photoshop:AuthorsPosition", XMP_TEXT}, 85, 0},
    {{"photoshop:City", XMP_TEXT}, 90, 0},
    {{"Iptc4xmpCore:Location", XMP_TEXT}, 92, 0},
    {{"photoshop:State", XMP_TEXT}, 95, 0},
    {{"Iptc4xmpCore:CountryCode", XMP_TEXT}, 100, 0},
    {{"photoshop:Country", XMP_TEXT}, 101, 0},
    {{"photoshop:TransmissionReference", XMP_TEXT}, 103, 0},
    {{"photoshop:Headline", XMP_TEXT}, 105, 0},
    {{"photoshop:Credit", XMP_TEXT}, 110, 0},
    {{"photoshop:Source", XMP_TEXT}, 115, 0},
    {{"dc:rights", XMP_ALT}, 116, 0},
    {{"dc:description", XMP_ALT}, 120, 0},
    {{"photoshop:CaptionWriter", XMP_TEXT}, 122, 0},
};
enum { MAPPING_COUNT = sizeof mappings / sizeof *mappings };

static bool next_numbered(const struct blob *iptc, struct dataset *set, int number)
{
    while (next_dataset(iptc, set))
        if (set->record == APPLICATION_RECORD && set->number == number)
            return true;
    return false;
}

/* From CCYYMMDD and HHMMSS+HHMM to ISO 8601. */
static bool add_date(const struct blob *iptc, const struct mapping *mapping,
                     const struct dataset *date, struct xmp_additions *additions)
{
    if (date->size != 8)
        return false;
    char text[32];
    const char *day = (const char *)date->value;
    int used = snprintf(text, sizeof text, "%.4s-%.2s-%.2s", day, day + 4, day + 6);
    struct dataset time = {0};
    if (next_numbered(iptc, &time, mapping->time_number) && time.size >= 6) {
        const char *clock = (const char *)time.value;
        used += snprintf(text + used, sizeof text - (size_t)used, "T%.2s:%.2s:%.2s", clock,
                         clock + 2, clock + 4);
        if (time.size == 11)
            used += snprintf(text + used, sizeof text - (size_t)used, "%.3s:%.2s", clock + 6,
                             clock + 9);
    }
    xmp_add(additions, mapping->property, text, (size_t)used);
    return true;
}

static bool is_mapped(const struct dataset *set)
{
    for (int i = 0; i < MAPPING_COUNT && set->record == APPLICATION_RECORD; i++)
        if (set->number == mappings[i].number || set->number == mappings[i].time_number)
            return true;
    return false;
}

bool iptc_add_to_xmp(const struct blob *iptc, struct xmp_additions *additions)
{
    bool is_whole = true;
    for (const struct mapping *mapping = mappings; mapping < mappings + MAPPING_COUNT; mapping++) {
        for (struct dataset set = {0}; next_numbered(iptc, &set, mapping->number);) {
            if (mapping->time_number) {
                is_whole &= add_date(iptc, mapping, &set, additions);
                break;
            }
            if (set.size && !xmp_add(additions, mapping->property, set.value, set.size))
                break;
        }
    }
    for (struct dataset set = {0}; next_dataset(iptc, &set);)
        is_whole &= is_bookkeeping(&set) || is_mapped(&set);
    return is_whole;
}
