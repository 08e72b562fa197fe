/* All that travels from a still reader to a writer beside the pixels. */
#ifndef MEDIA_METADATA_METADATA_H
#define MEDIA_METADATA_METADATA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct blob {
    uint8_t *bytes; /* from malloc(); NULL when there are none */
    size_t size;
};

/* The code points of ITU-T H.273 that describe RGB pixels. Readers undo matrix and range. */
struct cicp {
    bool present;
    uint8_t primaries, transfer;
};

/* A reader sets the density of the stored pixels; a writer gets that of the written ones. */
struct density {
    double x, y;      /* pixels in an inch; 0: unknown */
    bool is_relative; /* only their ratio means anything */
};

/* What a display tone-maps an HDR picture by. Luminances are in 1 / NIT nits; 0 is unknown. */
enum { NIT = 10000 };

struct light_levels {
    uint32_t max_content, max_average; /* MaxCLL and MaxFALL */
    uint32_t display_max, display_min; /* of the mastering display */
    uint16_t display_xy[8];            /* its red, green, blue and white, in units of 0.00002 */
};

/* How a JPEG was compressed, so that the result can be compressed alike. */
struct jpeg_coding {
    int component_count; /* 0: not from a JPEG, or from one whose components were converted */
    struct jpeg_component_coding {
        int sampling_x, sampling_y;
        uint16_t quantisation[64]; /* row by row */
    } components[3];
};

/* PNG's older ways to describe colour without a profile, in its own units. */
struct png_colour {
    bool has_srgb, has_gamma, has_chromaticities;
    bool has_cicp, is_narrow_range; /* the code points came from a PNG, and said this too */
    int srgb_intent;
    int32_t gamma, chromaticities[8];
};

/* What a file has that no output can carry. The flags up to LEFT_OUT_PICTURE_PARTS are content
 * rather than tags, so they are warned of even with --strip. */
enum left_out {
    LEFT_OUT_GAIN_MAP = 1 << 0,
    LEFT_OUT_DEPTH_MAP = 1 << 1,
    LEFT_OUT_PICTURES = 1 << 2,
    LEFT_OUT_FILM = 1 << 3,
    LEFT_OUT_CHANNELS = 1 << 4,
    LEFT_OUT_AUXILIARY_PICTURES = 1 << 5,
    LEFT_OUT_PICTURE_PARTS = (1 << 6) - 1,
    LEFT_OUT_CREDENTIALS = 1 << 6,
    LEFT_OUT_PATHS = 1 << 7,
    LEFT_OUT_PANORAMA = 1 << 8,
    LEFT_OUT_EXTENDED_XMP = 1 << 9,
    LEFT_OUT_MALFORMED_XMP = 1 << 10,
    LEFT_OUT_TEXT = 1 << 11,
    LEFT_OUT_MAKER_NOTE = 1 << 12,
    LEFT_OUT_APPLICATION_DATA = 1 << 13,
    LEFT_OUT_UNREAD_XMP = 1 << 14,
    LEFT_OUT_PRIVATE = 1 << 15, /* on purpose, so it is no warning */
};

/* A writer stores what it is given as it is: by then the profile fits the pixels, EXIF and XMP
 * describe the result, and whatever the writer does not take or --strip removes is gone. */
struct still_metadata {
    struct blob icc;
    struct blob exif; /* from the TIFF header on, without "Exif\0\0" */
    struct blob xmp;
    struct blob iptc;  /* IIM datasets, without Photoshop's wrapping */
    struct blob texts; /* comments and PNG text: see text.h */
    unsigned left_out; /* of enum left_out */
    struct cicp cicp;  /* overrides the profile; unset if the format lets a profile win */
    struct density density;
    bool lossless;        /* the source was compressed without loss */
    bool is_of_video;     /* so camera and lens count as private, unlike a photo's */
    int significant_bits; /* of 16-bit samples that were widened from fewer; otherwise 0 */
    bool iptc_is_newer;   /* than the XMP, since Photoshop's digest no longer matches it */
    bool has_palette;     /* the source had one, so the result gets one if its colours fit */
    struct light_levels light;
    struct jpeg_coding jpeg;
    struct png_colour png;
};

/* Replaces the content with a copy, or with nothing if `size` is 0. False when out of memory. */
bool blob_set(struct blob *blob, const void *bytes, size_t size);
/* Likewise, without any "Exif\0\0" at the start. */
bool blob_set_exif(struct blob *blob, const uint8_t *bytes, size_t size);
void blob_clear(struct blob *blob);
/* False when out of memory, and the content is then as it was. */
bool blob_append(struct blob *blob, const void *bytes, size_t size);

/* How much --strip would save. */
size_t metadata_tag_bytes(const struct still_metadata *metadata);

/* False when out of memory; metadata_release() is due all the same. */
bool metadata_copy(struct still_metadata *copy, const struct still_metadata *metadata);
void metadata_release(struct still_metadata *metadata);

#endif
