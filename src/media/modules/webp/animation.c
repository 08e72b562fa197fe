/* Frames go through the muxer, since WebPAnimEncoder would merge those that are alike. */
#include "media/modules/webp/animation.h"

#include <webp/demux.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include "media/module.h"
#include "media/modules/webp/read.h"

enum { DEFAULT_QUALITY = 85, MAX_PLAYS = 0xffff, MAX_DELAY_MS = 0xffffff };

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

static WebPMux *open_encoder(void)
{
    return WebPMuxNew();
}

static bool compress(WebPMemoryWriter *compressed, const struct webp_patch *patch, int quality)
{
    WebPConfig config;
    WebPPicture picture;
    if (!WebPConfigInit(&config) || !WebPPictureInit(&picture))
        return false;
    if (patch->lossless) {
        WebPConfigLosslessPreset(&config, 3); /* higher levels take much longer for little */
        config.exact = 1;
    } else {
        config.quality = (float)(quality ? quality : DEFAULT_QUALITY);
    }
    picture.use_argb = 1;
    picture.width = patch->width;
    picture.height = patch->height;
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = compressed;
    const bool done = WebPPictureImportRGBA(&picture, patch->rgba, patch->stride) &&
                      WebPEncode(&config, &picture);
    WebPPictureFree(&picture);
    return done;
}

static int encode_frame(WebPMux *mux, const struct destination *destination,
                        const struct webp_patch *patch)
{
    WebPMemoryWriter compressed;
    WebPMemoryWriterInit(&compressed);
    bool done = compress(&compressed, patch, destination->output->quality);
    const WebPMuxFrameInfo frame = {
        .bitstream = {compressed.mem, compressed.size},
        .x_offset = patch->left,
        .y_offset = patch->top,
        .duration = patch->delay_ms < MAX_DELAY_MS ? patch->delay_ms : MAX_DELAY_MS,
        .id = WEBP_CHUNK_ANMF,
        .dispose_method = WEBP_MUX_DISPOSE_NONE,
        .blend_method = WEBP_MUX_NO_BLEND,
    };
    done = done && WebPMuxPushFrame(mux, &frame, 1) == WEBP_MUX_OK;
    WebPMemoryWriterClear(&compressed);
    return done ? 0 : fail_output(destination->reporter, "out of memory for a WebP frame");
}

static bool add_chunk(WebPMux *mux, const char *name, const uint8_t *bytes, size_t size)
{
    return !bytes || !size ||
           WebPMuxSetChunk(mux, name, &(WebPData){bytes, size}, 1) == WEBP_MUX_OK;
}

static int write_file(WebPMux *mux, const struct destination *destination,
                      const struct webp_animation_header *header)
{
    const WebPMuxAnimParams looping = {.loop_count =
                                           header->plays < MAX_PLAYS ? header->plays : MAX_PLAYS};
    WebPData file = {0};
    const bool assembled =
        WebPMuxSetCanvasSize(mux, header->width, header->height) == WEBP_MUX_OK &&
        WebPMuxSetAnimationParams(mux, &looping) == WEBP_MUX_OK &&
        add_chunk(mux, "ICCP", header->icc_profile, header->icc_size) &&
        add_chunk(mux, "EXIF", header->exif.bytes, header->exif.size) &&
        add_chunk(mux, "XMP ", header->xmp.bytes, header->xmp.size) &&
        WebPMuxAssemble(mux, &file) == WEBP_MUX_OK;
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
