/* Photos: what a reader and a writer of a still format provide, and the flow between them. */
#ifndef MEDIA_STILL_H
#define MEDIA_STILL_H

#include "media/job.h"
#include "media/orientation.h"
#include "media/source.h"

/* How a JPEG was compressed, so that the result can be compressed alike. */
struct jpeg_coding {
    int component_count; /* 0: not from a JPEG, or from one whose components were converted */
    struct jpeg_component_coding {
        int sampling_x, sampling_y;
        uint16_t quantisation[64]; /* row by row */
    } components[3];
};

/* PNG's ways to describe colour without a profile, in its own units. */
struct png_colour {
    bool has_srgb, has_gamma, has_chromaticities, has_cicp;
    int srgb_intent;
    int32_t gamma, chromaticities[8];
    uint8_t cicp[4];
};

/* All that travels from the reader to the writer beside the pixels. */
struct still_metadata {
    uint8_t *icc_profile; /* from malloc(), or NULL */
    size_t icc_size;
    struct jpeg_coding jpeg;
    struct png_colour png;
};

/* A reader fills this in; still_close() releases it however far that got. */
struct still_input {
    const struct still_reader *reader;
    void *decoder; /* the reader's own */
    struct reporter *reporter;
    struct source *source;
    int fd;
    struct orientation orientation;
    struct still_metadata metadata;
    sc_picture picture;  /* as stored; it has only a size until it is decoded */
    sc_picture *storage; /* owns the pixels, and may be padded beyond `picture` */
    sc_picture *views[MEDIA_PRODUCT_COUNT]; /* those that were asked for, once carved */
};

struct still_reader {
    enum format_id format;
    int (*read_header)(struct still_input *input);
    /* Gives packed pixels of 8 or 16 bits or, only if allowed, planes of 8-bit YCbCr. */
    int (*read_pixels)(struct still_input *input, bool allow_planes);
    void (*close)(void *decoder);
};

/* Every writer takes packed 8-bit grey and RGB; the flow converts what else it does not take. */
struct still_writer {
    bool takes_ycbcr, takes_alpha, takes_16_bits;
    int max_side;
    int (*write)(const struct destination *destination, const sc_picture *picture,
                 const struct still_metadata *metadata);
};

extern const struct still_reader still_jpeg_reader, still_png_reader;
extern const struct still_writer still_jpeg_writer, still_png_writer;

/* `input` starts zeroed, borrows `source`, and needs still_close() after a failure too. */
int still_open(struct still_input *input, const struct still_reader *reader, struct source *source,
               struct media_info *info);
int still_carve(struct still_input *input, const struct media_job *job);
void still_close(struct still_input *input);

/* For readers: gives input->picture, whose format is set, planes of at least the padded size. */
int still_allocate(struct still_input *input, int padded_width, int padded_height);
/* For readers: the count of bytes read, at least 1, or -1. The end of the file is a failure. */
ptrdiff_t still_read(struct still_input *input, void *bytes, size_t size);

#endif
