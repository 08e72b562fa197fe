#include "media/metadata/ifd.h"

enum { BIG_TIFF = 43, MAX_FIELDS = 1024 };

struct ifd ifd_first(struct span file)
{
    const uint64_t order = span_number(file, 0, 2, true);
    const bool big_endian = order == ('M' << 8 | 'M');
    const int word_size = span_number(file, 2, 2, big_endian) == BIG_TIFF ? 8 : 4;
    const struct ifd ifd = {.file = file, .big_endian = big_endian, .word_size = word_size};
    return big_endian || order == ('I' << 8 | 'I')
               ? ifd_at(ifd, span_number(file, (uint64_t)word_size, word_size, big_endian))
               : ifd;
}

struct ifd ifd_at(struct ifd ifd, uint64_t offset)
{
    const int count_size = ifd.word_size == 8 ? 8 : 2;
    struct span rest = offset ? span_skip(ifd.file, offset) : (struct span){0};
    const uint64_t count = span_number(rest, 0, count_size, ifd.big_endian);
    const uint64_t size = (count < MAX_FIELDS ? count : MAX_FIELDS) * (4u + 2 * ifd.word_size);
    rest = span_skip(rest, (uint64_t)count_size);
    ifd.fields = span_part(rest, 0, size);
    ifd.following = span_number(rest, size, ifd.word_size, ifd.big_endian);
    return ifd;
}

bool ifd_next(struct ifd *ifd, struct ifd_field *field)
{
    static const uint8_t size_of_type[] = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};
    const int word_size = ifd->word_size;
    const unsigned at_value = 4u + word_size, field_size = at_value + word_size;
    uint8_t bytes[20];
    if (!span_read(ifd->fields, 0, bytes, field_size))
        return false;
    field->tag = (unsigned)number_at(bytes, 2, ifd->big_endian);
    field->type = (unsigned)number_at(bytes + 2, 2, ifd->big_endian);
    field->count = number_at(bytes + 4, word_size, ifd->big_endian);
    field->item_size = field->type < sizeof size_of_type ? size_of_type[field->type] : 0;
    /* A value that fits in the field stands in place of its offset. */
    const uint64_t size = field->count * (uint64_t)field->item_size;
    field->value =
        size <= (uint64_t)word_size
            ? span_part(ifd->fields, at_value, size)
            : span_part(ifd->file, number_at(bytes + at_value, word_size, ifd->big_endian), size);
    ifd->fields = span_skip(ifd->fields, field_size);
    return true;
}

struct ifd_field ifd_find(struct ifd ifd, unsigned tag)
{
    for (struct ifd_field field; ifd_next(&ifd, &field);)
        if (field.tag == tag)
            return field;
    return (struct ifd_field){0};
}

uint64_t ifd_number(const struct ifd *ifd, struct ifd_field field, uint64_t index)
{
    return span_number(field.value, index * (uint64_t)field.item_size, field.item_size,
                       ifd->big_endian);
}

uint64_t ifd_number_or(struct ifd ifd, unsigned tag, uint64_t missing)
{
    const struct ifd_field field = ifd_find(ifd, tag);
    return span_size(field.value) ? ifd_number(&ifd, field, 0) : missing;
}
