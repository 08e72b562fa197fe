/* What the writers of GIF, APNG and animated WebP provide, and share with the reader. */
#ifndef MEDIA_FFMPEG_ANIMATION_FORMAT_H
#define MEDIA_FFMPEG_ANIMATION_FORMAT_H

#include <libavutil/crc.h>

#include "media/bytes.h"
#include "media/modules/ffmpeg/ffmpeg.h"
#include "media/still/writer.h"

/* All that is known before the first frame. */
struct animation_header {
    const struct destination *destination;
    int width, height;
    int plays;                      /* 0: for ever */
    bool transparent;               /* some pixel may be */
    bool soft_edges;                /* the source may have partial transparency of its own */
    bool lossless;                  /* the source is, so any difference between frames is meant */
    struct span png_chunks;         /* those before the frames of a source that is an APNG */
    struct density density;         /* that those give */
    struct still_metadata metadata; /* its profile, EXIF, XMP and text, as far as there is room */
};

/* Whole pictures, in a packed format. */
struct animation_step {
    const AVFrame *previous, *frame, *next; /* NULL before the first and after the last */
    AVRational delay;                       /* in seconds */
};

struct animation_format {
    const char *name;
    int max_side;
    int ticks_per_second;    /* 0: a delay may be any fraction */
    int shortest_delay_ms;   /* browsers play anything shorter as a tenth of a second */
    bool keeps_short_delays; /* where an animation has them */
    bool only_rgba, holds_profile;
    struct still_writer room; /* which kinds of metadata it takes */
    /* The state starts as `state_size` zeros, and close() is due after a failure too. */
    size_t state_size;
    int (*open)(void *state, const struct animation_header *header);
    int (*put)(void *state, const struct animation_step *step);
    int (*finish)(void *state);
    void (*close)(void *state);
};

extern const struct animation_format animation_gif, animation_apng, animation_webp;

/* Right and bottom lie just outside. All zero is empty. */
struct area {
    int left, top, right, bottom;
};

static inline void area_include(struct area *area, int x, int y)
{
    if (!area->right)
        *area = (struct area){x, y, x + 1, y + 1};
    else
        *area = (struct area){FFMIN(area->left, x), FFMIN(area->top, y), FFMAX(area->right, x + 1),
                              FFMAX(area->bottom, y + 1)};
}

/* Where the step's frame differs from the one before; at least a pixel. */
struct area animation_changed_area(const struct animation_step *step);

/* A frame that shares the pixels of `area`; NULL when out of memory. */
AVFrame *animation_crop(const AVFrame *frame, struct area area);

/* Compresses one picture as a file of its own. NULL on failure. */
AVPacket *animation_compress(struct reporter *reporter, enum AVCodecID id, const char *options,
                             const AVFrame *picture);

/* For a packed format. All its bytes are 0; NULL when out of memory. */
AVFrame *animation_blank_frame(int width, int height, enum AVPixelFormat format);

const struct webp_animation_module *animation_load_webp(struct reporter *reporter);

/* Of a PNG chunk: two offsets, what it has beside its data, and the number that starts an fdAT. */
enum { CHUNK_TAG = 4, CHUNK_DATA = 8, CHUNK_OVERHEAD = 12, SEQUENCE_BYTES = 4 };

/* A chunk's checksum starts as 0, and covers its tag and its data. */
static inline uint32_t extend_checksum(uint32_t checksum, const uint8_t *bytes, size_t size)
{
    return ~av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), ~checksum, bytes, size);
}

#endif
