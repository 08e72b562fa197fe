#include <webp/encode.h>
#include <webp/mux.h>

#include "media/module.h"
#include "media/modules/webp/read.h"
#include "media/still/writer.h"

/* libwebp's own efforts would take many times as long as the carving. */
enum { DEFAULT_QUALITY = 85, LOSSY_METHOD = 2, LOSSLESS_LEVEL = 1 };

static bool configure(WebPConfig *config, int quality, bool source_was_lossless)
{
    if (!WebPConfigInit(config))
        return false;
    if (source_was_lossless && !quality) {
        config->exact = 1;
        return WebPConfigLosslessPreset(config, LOSSLESS_LEVEL);
    }
    config->quality = (float)(quality ? quality : DEFAULT_QUALITY);
    config->method = LOSSY_METHOD;
    return true;
}

static WebPEncodingError encode(const WebPConfig *config, const sc_picture *picture,
                                WebPMemoryWriter *encoded)
{
    WebPPicture canvas;
    if (!WebPPictureInit(&canvas))
        return VP8_ENC_ERROR_INVALID_CONFIGURATION;
    canvas.width = picture->width;
    canvas.height = picture->height;
    canvas.use_argb = config->lossless;
    canvas.writer = WebPMemoryWrite;
    canvas.custom_ptr = encoded;
    const int stride = (int)picture->stride[0];
    const bool imported = picture->flags & SC_ALPHA
                              ? WebPPictureImportRGBA(&canvas, picture->plane[0], stride)
                              : WebPPictureImportRGB(&canvas, picture->plane[0], stride);
    WebPEncodingError error = VP8_ENC_OK;
    if (!imported || !WebPEncode(config, &canvas))
        error = canvas.error_code ? canvas.error_code : VP8_ENC_ERROR_OUT_OF_MEMORY;
    WebPPictureFree(&canvas);
    return error;
}

static int fail_encoding(struct reporter *reporter, WebPEncodingError error)
{
    switch (error) {
    case VP8_ENC_ERROR_OUT_OF_MEMORY:
    case VP8_ENC_ERROR_BITSTREAM_OUT_OF_MEMORY:
    case VP8_ENC_ERROR_BAD_WRITE: /* to memory */
        return fail_no_memory(reporter);
    case VP8_ENC_ERROR_PARTITION0_OVERFLOW:
    case VP8_ENC_ERROR_PARTITION_OVERFLOW:
    case VP8_ENC_ERROR_FILE_TOO_BIG:
        return fail_output(reporter, "has too much detail for WebP (try a lower --quality)");
    default:
        return fail_output(reporter, "cannot write WebP: libwebp gives error %d", error);
    }
}

static bool add_chunk(WebPMux *mux, const char *name, const struct blob *blob)
{
    const WebPData chunk = {blob->bytes, blob->size};
    return !blob->size || WebPMuxSetChunk(mux, name, &chunk, 0) == WEBP_MUX_OK;
}

static int assemble(const struct destination *destination, const WebPData *image,
                    const struct still_metadata *metadata, struct blob *out)
{
    WebPData file = {0};
    WebPMux *mux = WebPMuxCreate(image, 0);
    const bool assembled =
        mux && add_chunk(mux, "ICCP", &metadata->icc) && add_chunk(mux, "EXIF", &metadata->exif) &&
        add_chunk(mux, "XMP ", &metadata->xmp) && WebPMuxAssemble(mux, &file) == WEBP_MUX_OK;
    WebPMuxDelete(mux);
    const int status = assembled && blob_set(out, file.bytes, file.size)
                           ? 0
                           : fail_no_memory(destination->reporter);
    WebPDataClear(&file);
    return status;
}

static int encode_webp(const struct destination *destination, const sc_picture *picture,
                       const struct still_metadata *metadata, int quality, struct lossy_file *file)
{
    WebPConfig config;
    if (!configure(&config, quality, metadata->lossless))
        return fail_encoding(destination->reporter, VP8_ENC_ERROR_INVALID_CONFIGURATION);
    file->quality = config.lossless ? LOSSLESS_QUALITY : (int)config.quality;
    WebPMemoryWriter encoded;
    WebPMemoryWriterInit(&encoded);
    const WebPEncodingError error = encode(&config, picture, &encoded);
    const int status = error ? fail_encoding(destination->reporter, error)
                             : assemble(destination, &(WebPData){encoded.mem, encoded.size},
                                        metadata, &file->bytes);
    WebPMemoryWriterClear(&encoded);
    return status;
}

static const struct still_writer still_webp_writer = {
    .takes_alpha = true,
    .takes_icc = true,
    .takes_exif = true,
    .takes_xmp = true,
    .max_side = WEBP_MAX_DIMENSION,
    .encode = encode_webp,
};

MODULE_EXPORT const struct still_module seamcarve_still_module = {
    .version = SC_VERSION,
    .reader = &still_webp_reader,
    .writers = {[FORMAT_WEBP] = &still_webp_writer},
};
