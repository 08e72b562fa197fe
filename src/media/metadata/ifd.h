/* Walks the image file directories of TIFF and BigTIFF, which EXIF, MPF and camera raw files use
 * too. Any bytes are safe. */
#ifndef MEDIA_METADATA_IFD_H
#define MEDIA_METADATA_IFD_H

#include "media/bytes.h"

struct ifd {
    struct span file; /* from the TIFF header on */
    bool big_endian;
    int word_size;      /* of counts and offsets: 8 in BigTIFF, else 4 */
    struct span fields; /* those still to come */
    uint64_t following; /* the offset of the next directory, or 0 */
};

struct ifd_field {
    unsigned tag, type;
    uint64_t count;
    int item_size;     /* 0 for an unknown type */
    struct span value; /* as much as is there */
};

/* The first directory of a file, and another of the same file. One that is missing is empty. */
struct ifd ifd_first(struct span file);
struct ifd ifd_at(struct ifd ifd, uint64_t offset);

bool ifd_next(struct ifd *ifd, struct ifd_field *field);
/* A field that is missing has no items. */
struct ifd_field ifd_find(struct ifd ifd, unsigned tag);
/* An item of a field of whole numbers; 0 if it is missing. */
uint64_t ifd_number(const struct ifd *ifd, struct ifd_field field, uint64_t index);
/* The first item of a field, or `missing`. */
uint64_t ifd_number_or(struct ifd ifd, unsigned tag, uint64_t missing);

/* The directory that a field points to. */
static inline struct ifd ifd_below(struct ifd ifd, unsigned tag)
{
    return ifd_at(ifd, ifd_number_or(ifd, tag, 0));
}

#endif
