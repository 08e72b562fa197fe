#include "media/io/camera_raw.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "media/bytes.h"
#include "media/io/sniff.h"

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

enum { MAX_DIRECTORIES = 32, MAX_FIELDS = 256 };
enum {
    COMPRESSION = 259,
    PHOTOMETRIC = 262,
    MAKE = 271,
    SUB_DIRECTORIES = 330,
    DNG_VERSION = 50706
};
enum { TYPE_SHORT = 3, TYPE_LONG8 = 16, TYPE_IFD8 = 18 };

struct tiff_walk {
    int fd;
    bool big_endian;
    int word_size; /* of counts and offsets: 8 in BigTIFF, else 4 */
    uint64_t directories[MAX_DIRECTORIES];
    int count;
    bool is_dng, has_sensor_data;
    char make[8];
};

/* 0 past the end. */
static uint64_t read_number(const struct tiff_walk *walk, uint64_t offset, int size)
{
    uint8_t bytes[8];
    return pread(walk->fd, bytes, (size_t)size, (off_t)offset) == size
               ? number_at(bytes, size, walk->big_endian)
               : 0;
}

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

static void read_field(struct tiff_walk *walk, const uint8_t *field, uint64_t offset)
{
    enum { COLOUR_FILTER_ARRAY = 32803, LINEAR_RAW = 34892 };
    const int word_size = walk->word_size;
    const uint64_t tag = number_at(field, 2, walk->big_endian);
    const uint64_t type = number_at(field + 2, 2, walk->big_endian);
    const uint64_t count = number_at(field + 4, word_size, walk->big_endian);
    const int size = type == TYPE_SHORT ? 2 : type == TYPE_LONG8 || type == TYPE_IFD8 ? 8 : 4;
    const uint8_t *value = field + 4 + word_size;
    const uint64_t first = number_at(value, size < word_size ? size : word_size, walk->big_endian);
    const uint64_t elsewhere = number_at(value, word_size, walk->big_endian);
    walk->is_dng |= tag == DNG_VERSION;
    walk->has_sensor_data |=
        (tag == PHOTOMETRIC && (first == COLOUR_FILTER_ARRAY || first == LINEAR_RAW)) ||
        (tag == COMPRESSION && is_makers_compression(first));
    if (tag == MAKE && pread(walk->fd, walk->make, sizeof walk->make - 1, (off_t)elsewhere) < 0)
        walk->make[0] = '\0';
    if (tag != SUB_DIRECTORIES)
        return;
    const uint64_t list =
        count <= (uint64_t)(word_size / size) ? offset + 4 + (uint64_t)word_size : elsewhere;
    for (uint64_t i = 0; i < count && i < MAX_DIRECTORIES; i++)
        add_directory(walk, read_number(walk, list + i * (uint64_t)size, size));
}

static void read_directory(struct tiff_walk *walk, uint64_t offset)
{
    uint8_t fields[MAX_FIELDS * 20];
    const int count_size = walk->word_size == 8 ? 8 : 2;
    const uint64_t field_size = 4 + 2 * (uint64_t)walk->word_size;
    const uint64_t count = read_number(walk, offset, count_size);
    offset += (uint64_t)count_size;
    const ssize_t size = pread(walk->fd, fields, sizeof fields, (off_t)offset);
    for (uint64_t i = 0; i < count && (ssize_t)((i + 1) * field_size) <= size; i++)
        read_field(walk, fields + i * field_size, offset + i * field_size);
    add_directory(walk, read_number(walk, offset + count * field_size, walk->word_size));
}

/* The sensor's data is in a later directory, or in one below the first. */
static const char *name_of_tiff(const uint8_t *head, int fd)
{
    static const struct {
        const char *make, *name;
    } makers[] = {{"NIKON", "NEF"},   {"SONY", "ARW"},  {"PENTAX", "PEF"}, {"RICOH", "PEF"},
                  {"SAMSUNG", "SRW"}, {"Canon", "CR2"}, {"Hassel", "3FR"}};
    const bool is_big = head[2] == '+' || head[3] == '+';
    struct tiff_walk walk = {.fd = fd, .big_endian = head[0] == 'M', .word_size = is_big ? 8 : 4};
    add_directory(&walk, read_number(&walk, (uint64_t)walk.word_size, walk.word_size));
    for (int i = 0; i < walk.count; i++)
        read_directory(&walk, walk.directories[i]);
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
    return kind == FORMAT_TIFF ? name_of_tiff(head, fd) : NULL;
}
