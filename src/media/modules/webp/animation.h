/* What modules/webp.so exports under the name seamcarve_webp_animation, for the video module.
 * Pictures are packed 8-bit RGBA. */
#ifndef MEDIA_WEBP_ANIMATION_H
#define MEDIA_WEBP_ANIMATION_H

#include "media/io/destination.h"
#include "media/metadata/metadata.h"

#define WEBP_ANIMATION_MAX_SIDE 16383

/* A part of the canvas that replaces what was there. */
struct webp_patch {
    sc_picture picture;
    int left, top; /* even */
    int delay_ms;
    bool lossless;
};

struct WebPAnimDecoder;
struct WebPMux;

struct webp_animation_module {
    const char *version;

    /* Borrows `bytes`. NULL if they are damaged, or memory is short. */
    struct WebPAnimDecoder *(*decoder_open)(const uint8_t *bytes, size_t size);
    /* The whole canvas, unpadded and valid until the next call; NULL on failure. */
    const uint8_t *(*decode)(struct WebPAnimDecoder *decoder);
    void (*decoder_close)(struct WebPAnimDecoder *decoder);
    /* Takes the profile, EXIF and XMP. False when out of memory. */
    bool (*read_metadata)(struct still_metadata *metadata, const uint8_t *bytes, size_t size);

    /* NULL when out of memory. The frames are held, compressed, until write(). */
    struct WebPMux *(*encoder_open)(int width, int height);
    int (*encode)(struct WebPMux *mux, const struct destination *destination,
                  const struct webp_patch *patch);
    /* 0 `plays` are for ever. */
    int (*write)(struct WebPMux *mux, const struct destination *destination, int plays,
                 const struct still_metadata *metadata);
    void (*encoder_close)(struct WebPMux *mux);
};

#endif
