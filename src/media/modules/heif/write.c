#include <string.h>

#include "media/convert.h"
#include "media/module.h"
#include "media/modules/heif/read.h"
#include "media/still/writer.h"

enum { TOP_QUALITY = 100 /* which means lossless */, DEFAULT_DEEP_BITS = 10, MAX_BITS = 12 };

struct codec {
    const char *name;
    enum heif_compression_format compression;
    int default_quality;
    /* The encoders' default efforts would take many times as long as the carving. */
    const char *effort_name, *effort;
};

static const struct codec av1 = {"AVIF", heif_compression_AV1, 70, "speed", "8"};
static const struct codec hevc = {"HEIC", heif_compression_HEVC, 55, "preset", "veryfast"};

struct heif_encoding {
    const struct codec *codec;
    bool lossless;
    int quality, bits;
    struct heif_context *context;
    struct heif_encoder *encoder;
    struct heif_encoding_options *options;
    struct heif_color_profile_nclx *nclx;
    struct heif_image *image;
    struct heif_image_handle *handle;
};

/* libheif 1.15 asks for AV1's professional profile at every depth above 8 bits. At 10 bits that
 * allows only 4:2:2, and libaom aborts the process if it is given anything else. */
static bool needs_422(const struct codec *codec, int bits)
{
    return codec == &av1 && bits == DEFAULT_DEEP_BITS;
}

static int choose_bits(const struct codec *codec, const sc_picture *picture, int significant_bits,
                       bool lossless)
{
    if (picture->depth == 8)
        return 8;
    /* 4:2:2 is not lossless, and libheif cannot write alpha beside it. */
    if ((lossless || picture->flags & SC_ALPHA) && needs_422(codec, DEFAULT_DEEP_BITS))
        return MAX_BITS;
    if (significant_bits)
        return significant_bits <= DEFAULT_DEEP_BITS ? DEFAULT_DEEP_BITS : MAX_BITS;
    return lossless ? MAX_BITS : DEFAULT_DEEP_BITS;
}

static struct heif_error open_encoder(struct heif_encoding *encoding)
{
    const struct codec *codec = encoding->codec;
    struct heif_error error = heif_context_get_encoder_for_format(
        encoding->context, codec->compression, &encoding->encoder);
    if (error.code)
        return error;
    struct heif_encoder *encoder = encoding->encoder;
    /* Errors are ignored, since another encoder of the same format may lack these settings. */
    heif_encoder_set_logging_level(encoder, 0);
    heif_encoder_set_parameter(encoder, codec->effort_name, codec->effort);

    error = heif_encoder_set_lossy_quality(encoder, encoding->quality);
    if (!error.code && encoding->lossless)
        error = heif_encoder_set_lossless(encoder, true);
    if (!error.code && (encoding->lossless || needs_422(codec, encoding->bits)))
        error = heif_encoder_set_parameter(encoder, "chroma", encoding->lossless ? "444" : "422");
    return error;
}

static void describe_light(const struct heif_image *image, const struct light_levels *light)
{
    const struct heif_content_light_level content = {
        (uint16_t)sc_min((int)(light->max_content / NIT), UINT16_MAX),
        (uint16_t)sc_min((int)(light->max_average / NIT), UINT16_MAX)};
    const uint16_t *xy = light->display_xy;
    const struct heif_mastering_display_colour_volume display = {
        {xy[2], xy[4], xy[0]}, {xy[3], xy[5], xy[1]}, xy[6], xy[7],
        light->display_max,    light->display_min};
    if (light->max_content || light->max_average)
        heif_image_set_content_light_level(image, &content);
    if (light->display_max)
        heif_image_set_mastering_display_colour_volume(image, &display);
}

static struct heif_error describe_colour(struct heif_encoding *encoding,
                                         const struct still_metadata *metadata)
{
    struct heif_color_profile_nclx *nclx = encoding->nclx;
    const struct cicp *cicp = &metadata->cicp;
    const bool by_profile = metadata->icc.size && !cicp->present;
    nclx->color_primaries = cicp->present ? cicp->primaries
                            : by_profile  ? heif_color_primaries_unspecified
                                          : heif_color_primaries_ITU_R_BT_709_5;
    nclx->transfer_characteristics = cicp->present ? cicp->transfer
                                     : by_profile  ? heif_transfer_characteristic_unspecified
                                                   : heif_transfer_characteristic_IEC_61966_2_1;
    nclx->matrix_coefficients = encoding->lossless ? heif_matrix_coefficients_RGB_GBR
                                                   : heif_matrix_coefficients_ITU_R_BT_601_6;
    nclx->full_range_flag = true;
    encoding->options->output_nclx_profile = nclx;
    encoding->options->macOS_compatibility_workaround_no_nclx_profile = false;
    encoding->options->save_two_colr_boxes_when_ICC_and_nclx_available = true;

    describe_light(encoding->image, &metadata->light);
    const struct heif_error error = heif_image_set_nclx_color_profile(encoding->image, nclx);
    if (error.code || !by_profile)
        return error;
    return heif_image_set_raw_color_profile(encoding->image, "prof", metadata->icc.bytes,
                                            metadata->icc.size);
}

/* A visible RGBA pixel that shares its chroma with (x, y), that one if possible; or NULL. */
static const uint8_t *visible_pixel_near(const sc_picture *picture, int x, int y)
{
    for (int flip = 0; flip < 4; flip++) {
        const int near_x = x ^ (flip & 1), near_y = y ^ (flip >> 1);
        if (near_x >= picture->width || near_y >= picture->height)
            continue;
        const uint8_t *pixel = sc_picture_row(picture, 0, near_y) + near_x * sc_pixel_size(picture);
        if (sample_get(pixel, picture->depth, 3))
            return pixel;
    }
    return NULL;
}

/* With `hide`, hidden pixels take visible colours, or lossy coding would smear theirs in. */
static void fill_plane(uint8_t *plane, int stride, int bits, const sc_picture *picture, int channel,
                       bool hide)
{
    const int pixel_bytes = sc_pixel_size(picture);
    for (int y = 0; y < picture->height; y++, plane += stride) {
        const uint8_t *row = sc_picture_row(picture, 0, y);
        unsigned value = 0;
        for (int x = 0; x < picture->width; x++) {
            const uint8_t *pixel = hide ? visible_pixel_near(picture, x, y) : row + x * pixel_bytes;
            if (pixel)
                value = sample_get(pixel, picture->depth, channel);
            sample_set(plane, bits, x, sample_rescale(value, picture->depth, bits));
        }
    }
}

/* Planar RGB is the one layout that libheif converts at every depth and by every matrix. */
static struct heif_error make_image(struct heif_encoding *encoding, const sc_picture *picture)
{
    static const enum heif_channel channels[] = {heif_channel_R, heif_channel_G, heif_channel_B,
                                                 heif_channel_Alpha};
    const int count = picture->flags & SC_ALPHA ? 4 : 3;
    struct heif_error error = heif_image_create(
        picture->width, picture->height, heif_colorspace_RGB, heif_chroma_444, &encoding->image);
    for (int c = 0; c < count && !error.code; c++) {
        error = heif_image_add_plane(encoding->image, channels[c], picture->width, picture->height,
                                     encoding->bits);
        if (error.code)
            break;
        int stride;
        uint8_t *plane = heif_image_get_plane(encoding->image, channels[c], &stride);
        fill_plane(plane, stride, encoding->bits, picture, c,
                   count == 4 && c < 3 && !encoding->lossless);
    }
    return error;
}

static struct heif_error write_bytes(struct heif_context *context, const void *bytes, size_t size,
                                     void *file)
{
    (void)context;
    if (!blob_append(file, bytes, size))
        return (struct heif_error){heif_error_Encoding_error,
                                   heif_suberror_Cannot_write_output_data, "out of memory"};
    return (struct heif_error){heif_error_Ok, heif_suberror_Unspecified, "written"};
}

static struct heif_error encode(struct heif_encoding *encoding, const sc_picture *picture,
                                const struct still_metadata *metadata, struct blob *file)
{
    struct heif_context *context = encoding->context;
    const struct blob *exif = &metadata->exif, *xmp = &metadata->xmp;
    struct heif_error error = open_encoder(encoding);
    if (!error.code)
        error = make_image(encoding, picture);
    if (!error.code)
        error = describe_colour(encoding, metadata);
    if (!error.code)
        error = heif_context_encode_image(context, encoding->image, encoding->encoder,
                                          encoding->options, &encoding->handle);
    if (!error.code && exif->size)
        error =
            heif_context_add_exif_metadata(context, encoding->handle, exif->bytes, (int)exif->size);
    if (!error.code && xmp->size)
        error =
            heif_context_add_XMP_metadata(context, encoding->handle, xmp->bytes, (int)xmp->size);
    if (!error.code)
        error = heif_context_write(context, &(struct heif_writer){1, write_bytes}, file);
    return error;
}

static int encode_heif(const struct destination *destination, const sc_picture *picture,
                       const struct still_metadata *metadata, int asked, struct lossy_file *file)
{
    const struct codec *codec = destination->format->id == FORMAT_AVIF ? &av1 : &hevc;
    const int quality = asked ? asked : metadata->lossless ? TOP_QUALITY : codec->default_quality;
    const bool lossless = quality == TOP_QUALITY;
    struct heif_encoding encoding = {
        .codec = codec,
        .lossless = lossless,
        .quality = quality,
        .bits = choose_bits(codec, picture, metadata->significant_bits, lossless),
        .context = libheif_new_context(),
        .options = heif_encoding_options_alloc(),
        .nclx = heif_nclx_color_profile_alloc(),
    };
    file->quality = quality;
    file->bits = encoding.bits;

    int status = 0;
    if (!encoding.context || !encoding.options || !encoding.nclx) {
        status = fail_no_memory(destination->reporter);
    } else {
        const struct heif_error error = encode(&encoding, picture, metadata, &file->bytes);
        if (error.code)
            status = fail_output(destination->reporter, "cannot write %s: %.*s", codec->name,
                                 (int)strcspn(error.message, "\n"), error.message);
    }
    heif_image_handle_release(encoding.handle);
    heif_image_release(encoding.image);
    heif_encoder_release(encoding.encoder);
    heif_context_free(encoding.context);
    heif_nclx_color_profile_free(encoding.nclx);
    heif_encoding_options_free(encoding.options);
    return status;
}

static const struct still_writer still_heif_writer = {
    .takes_alpha = true,
    .takes_16_bits = true,
    .takes_icc = true,
    .takes_cicp = true,
    .takes_light_levels = true,
    .takes_exif = true,
    .takes_xmp = true,
    .max_side = 32768, /* what browsers and libheif read */
    .encode = encode_heif,
};

MODULE_EXPORT const struct still_module seamcarve_still_module = {
    .version = SC_VERSION,
    .reader = &still_heif_reader,
    .writers = {[FORMAT_AVIF] = &still_heif_writer, [FORMAT_HEIC] = &still_heif_writer},
};
