/* Frames go through the muxer, since WebPAnimEncoder would merge those that are alike. */
#include "media/modules/webp/animation.h"

#include <webp/demux.h>

#include "media/module.h"
#include "media/modules/webp/codec.h"

enum { MAX_PLAYS = 0xffff, MAX_DELAY_MS = 0xffffff };
enum { LOSSY_METHOD = 4, LOSSLESS_LEVEL = 3 }; /* higher levels take much longer for little */

static WebPAnimDecoder *open_decoder(const uint8_t *bytes, size_t size)
{
    return WebPAnimDecoderNew(&(WebPData){bytes, size}, NULL);
}

static const uint8_t *decode_frame(WebPAnimDecoder *decoder)
{
    uint8_t *canvas;
    int end_ms;
    return WebPAnimDecoderGetNext(decoder, &canvas, &end_ms) ? canvas : NULL;
}

static WebPMux *open_encoder(int width, int height)
{
    WebPMux *mux = WebPMuxNew();
    WebPMuxSetCanvasSize(mux, width, height);
    return mux;
}

static int encode_frame(WebPMux *mux, const struct destination *destination,
                        const struct webp_patch *patch)
{
    const struct webp_settings settings = {patch->lossless, destination->output->quality,
                                           LOSSY_METHOD, LOSSLESS_LEVEL};
    WebPMemoryWriter compressed;
    bool done = !webp_compress(&compressed, &patch->picture, settings, destination->reporter);
    const WebPMuxFrameInfo frame = {
        .bitstream = {compressed.mem, compressed.size},
        .x_offset = patch->left,
        .y_offset = patch->top,
        .duration = sc_min(patch->delay_ms, MAX_DELAY_MS),
        .id = WEBP_CHUNK_ANMF,
        .dispose_method = WEBP_MUX_DISPOSE_NONE,
        .blend_method = WEBP_MUX_NO_BLEND,
    };
    done = done && WebPMuxPushFrame(mux, &frame, 1) == WEBP_MUX_OK;
    WebPMemoryWriterClear(&compressed);
    return done ? 0 : fail_output(destination->reporter, "out of memory for a WebP frame");
}

static int write_file(WebPMux *mux, const struct destination *destination, int plays,
                      const struct still_metadata *metadata)
{
    const WebPMuxAnimParams looping = {.loop_count = sc_min(plays, MAX_PLAYS)};
    WebPData file = {0};
    const bool assembled = WebPMuxSetAnimationParams(mux, &looping) == WEBP_MUX_OK &&
                           webp_assemble(&file, mux, metadata);
    const int status =
        assembled ? output_file_write(destination->file, file.bytes, file.size)
                  : fail_output(destination->reporter, "is too large for memory or for WebP");
    WebPDataClear(&file);
    return status;
}

MODULE_EXPORT const struct webp_animation_module seamcarve_webp_animation = {
    .version = SC_VERSION,
    .decoder_open = open_decoder,
    .decode = decode_frame,
    .decoder_close = WebPAnimDecoderDelete,
    .read_metadata = webp_read_metadata,
    .encoder_open = open_encoder,
    .encode = encode_frame,
    .write = write_file,
    .encoder_close = WebPMuxDelete,
};
