/* Finds the frames, delays and loop count in the bytes of a GIF, an APNG or an animated WebP.
 * Nothing is decoded or allocated, and any bytes are safe. */
#ifndef MEDIA_FFMPEG_ANIMATION_LAYOUT_H
#define MEDIA_FFMPEG_ANIMATION_LAYOUT_H

#include <stddef.h>
#include <stdint.h>

#include "media/format.h"
#include "media/metadata/metadata.h"

struct byte_range {
    size_t start, end;
};

struct animation_frame {
    struct byte_range bytes;  /* all that a decoder needs for it, once it has had the header */
    int delay_num, delay_den; /* in seconds, as stored; the denominator is positive */
};

struct animation_layout {
    int64_t width, height;
    int plays;          /* 0: for ever */
    size_t frame_count; /* of whole frames */
    enum { ANIMATION_WHOLE, ANIMATION_CUT_SHORT, ANIMATION_DAMAGED } state;
    bool unterminated; /* a GIF that ends with a whole frame, as careless writers leave it */
    bool transparent;  /* some pixel may be */
    bool lossy, grey, deep;
    struct density density;   /* for the shape of a pixel */
    bool packed;              /* an APNG of 1, 2 or 4 bits */
    int clear_grey;           /* the level that a grey APNG makes transparent, or -1 */
    struct byte_range header; /* an APNG's chunks before its first frame */
};

/* `frames` is NULL, or has room for the count that an earlier call gave. */
struct animation_layout animation_layout_of(enum format_id kind, const uint8_t *bytes, size_t size,
                                            struct animation_frame *frames);

#endif
