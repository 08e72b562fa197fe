/* Reading a photo: what the reader of a format provides, and what all readers share. */
#ifndef MEDIA_STILL_INPUT_H
#define MEDIA_STILL_INPUT_H

#include "media/io/source.h"
#include "media/metadata/orientation.h"

/* A reader fills this in; still_close() releases it however far that got. */
struct still_input {
    const struct still_reader *reader;
    void *decoder; /* the reader's own: `decoder_size` bytes that start zeroed */
    struct reporter *reporter;
    struct source *source;
    bool allows_planes;
    int threads;                    /* that may decode; 0 is 1. No pixel depends on it. */
    int max_reduction;              /* by which the reader may divide each side, if over 1 */
    bool is_reduced;                /* the reader has done so */
    bool salvaged;                  /* damage was found, and has been warned of */
    struct orientation orientation; /* final once the header is read */
    int aspect_num, aspect_den;     /* the shape of an upright pixel */
    struct still_metadata metadata;
    sc_picture picture;  /* as stored; it has only a size until it is decoded */
    sc_picture *storage; /* owns the pixels, and may be padded beyond `picture` */
    bool is_decoded;     /* `picture` has its pixels, and is upright */
    int64_t decode_ns;
};

struct still_reader {
    size_t decoder_size;
    /* Sets the picture's size, which is checked against the limits before read_pixels(). */
    int (*read_header)(struct still_input *input);
    /* Gives packed grey or RGB of 8 or 16 bits, with straight alpha if any. Only the JPEG reader
     * gives 8-bit YCbCr, and as planes only if the input allows them. */
    int (*read_pixels)(struct still_input *input);
    void (*close)(void *decoder); /* releases what it holds */
};

/* Whether pixels are not square. Under 0.5% is rounding, and over 8:1 a mistake like 72 by 1. */
static inline bool density_is_anamorphic(struct density density)
{
    const double ratio = density.x > density.y ? density.x / density.y : density.y / density.x;
    return ratio > 1.005 && ratio <= 8;
}

/* `input` starts zeroed, borrows `source`, and needs still_close() after a failure too. */
int still_open(struct still_input *input, const struct still_reader *reader, struct source *source,
               struct media_info *info);
/* Makes `picture` upright and cropped, unless that has been done. */
int still_decode(struct still_input *input, bool allow_planes);

/* Frees the pixels, and takes `picture` in their place. NULL, for lack of memory, is a failure. */
int still_replace_pixels(struct still_input *input, sc_picture *picture);
void still_release_pixels(struct still_input *input);

void still_close(struct still_input *input);

/* ---- For readers. Those that return int give 0, or -1 with the failure reported. ---- */

/* Starts from the header again, in place of any earlier reader. */
int still_use_reader(struct still_input *input, const struct still_reader *reader);

/* Gives input->picture, whose format is set, planes of at least the padded size. When salvaging
 * they start out mid-grey and opaque, for whatever is never decoded. */
int still_allocate(struct still_input *input, int padded_width, int padded_height);

/* Copies bytes into the metadata's `icc` or `xmp`. */
int still_keep(struct still_input *input, struct blob *blob, const void *bytes, size_t size);

/* Copies an EXIF block, with or without "Exif\0\0" before it. */
int still_keep_exif(struct still_input *input, const void *bytes, size_t size);
/* Likewise from HEIF or JPEG XL, where it starts with the distance to the TIFF header. */
int still_keep_exif_box(struct still_input *input, const uint8_t *box, size_t size);

/* Turns the picture from four inks of 8 or 16 bits, described as packed RGB with alpha, into sRGB:
 * through the metadata's profile if that is for inks. The profile is dropped. `inverted` inks, as
 * in Adobe's JPEG files, are 0 at their fullest. */
int still_convert_cmyk(struct still_input *input, bool inverted);

/* Reports damage to the pixels, as a phrase such as "is cut short". It is a failure unless
 * salvaging; then it warns, the first time, and the reader goes on or stops with what it has. */
int still_damage(struct still_input *input, const char *format, ...) SC_PRINTF(2);

#endif
