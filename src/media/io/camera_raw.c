#include "media/io/camera_raw.h"

#include <string.h>
#include <strings.h>

#include "media/io/sniff.h"
#include "media/metadata/ifd.h"

#define BYTES(text) text, sizeof(text) - 1

static const struct {
    const char *name;
    size_t offset;
    const char *bytes;
    size_t count;
} signatures[] = {
    {"CR3", 4, BYTES("ftypcrx ")},
    {"CRW", 6, BYTES("HEAPCCDR")},
    {"RAF", 0, BYTES("FUJIFILMCCD-RAW")},
    {"ORF", 0, BYTES("IIRO")},
    {"ORF", 0, BYTES("IIRS")},
    {"ORF", 0, BYTES("MMOR")},
    {"RW2", 0, BYTES("IIU\0")},
    {"MRW", 0, BYTES("\0MRM")},
    {"X3F", 0, BYTES("FOVb")},
    {"CR2", 8, BYTES("CR\2\0")},
    {"IIQ", 8, BYTES("IIIICwaR")},
};

enum { MAX_DIRECTORIES = 32 };

struct tiff_walk {
    uint64_t directories[MAX_DIRECTORIES];
    int count;
    bool is_dng, has_sensor_data;
    char make[8];
};

static void add_directory(struct tiff_walk *walk, uint64_t offset)
{
    if (offset && walk->count < MAX_DIRECTORIES)
        walk->directories[walk->count++] = offset;
}

static bool is_makers_compression(uint64_t code)
{
    enum { SONY = 32767, PACKED = 32769, SAMSUNG = 32770, SAMSUNG_2 = 32772, NIKON = 34713 };
    enum { KODAK = 65000, PENTAX = 65535 };
    return code == SONY || code == PACKED || code == SAMSUNG || code == SAMSUNG_2 ||
           code == NIKON || code == KODAK || code == PENTAX;
}

static void read_directory(struct tiff_walk *walk, struct ifd ifd)
{
    enum { COMPRESSION = 259, PHOTOMETRIC = 262, MAKE = 271, SUB_IFDS = 330, DNG_VERSION = 50706 };
    enum { COLOUR_FILTER_ARRAY = 32803, LINEAR_RAW = 34892 };
    for (struct ifd_field field; ifd_next(&ifd, &field);) {
        const uint64_t first = ifd_number(&ifd, field, 0);
        walk->is_dng |= field.tag == DNG_VERSION;
        walk->has_sensor_data |=
            (field.tag == PHOTOMETRIC && (first == COLOUR_FILTER_ARRAY || first == LINEAR_RAW)) ||
            (field.tag == COMPRESSION && is_makers_compression(first));
        if (field.tag == MAKE)
            span_read(field.value, 0, walk->make, sizeof walk->make - 1);
        for (uint64_t i = 0; field.tag == SUB_IFDS && i < MAX_DIRECTORIES; i++)
            add_directory(walk, ifd_number(&ifd, field, i));
    }
    add_directory(walk, ifd.following);
}

/* The sensor's data is in a later directory, or in one below the first. */
static const char *name_of_tiff(int fd)
{
    static const struct {
        const char *make, *name;
    } makers[] = {{"NIKON", "NEF"},   {"SONY", "ARW"},  {"PENTAX", "PEF"}, {"RICOH", "PEF"},
                  {"SAMSUNG", "SRW"}, {"Canon", "CR2"}, {"Hassel", "3FR"}};
    const struct ifd first = ifd_first(span_of_file(fd, INT64_MAX));
    struct tiff_walk walk = {0};
    read_directory(&walk, first);
    for (int i = 0; i < walk.count; i++)
        read_directory(&walk, ifd_at(first, walk.directories[i]));
    if (walk.is_dng || !walk.has_sensor_data)
        return walk.is_dng ? "DNG" : NULL;
    for (size_t i = 0; i < sizeof makers / sizeof *makers; i++)
        if (!strncasecmp(walk.make, makers[i].make, strlen(makers[i].make)))
            return makers[i].name;
    return "TIFF/EP";
}

const char *camera_raw_name(const uint8_t *head, size_t size, int fd)
{
    const enum format_id kind = sniff_kind(head, size);
    if (kind != FORMAT_NULL && kind != FORMAT_TIFF)
        return NULL;
    for (size_t i = 0; i < sizeof signatures / sizeof *signatures; i++)
        if (size >= signatures[i].offset + signatures[i].count &&
            !memcmp(head + signatures[i].offset, signatures[i].bytes, signatures[i].count))
            return signatures[i].name;
    return kind == FORMAT_TIFF ? name_of_tiff(fd) : NULL;
}
