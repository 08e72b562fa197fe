#include <jxl/encode.h>
#include <jxl/thread_parallel_runner.h>

#include "media/metadata/icc.h"
#include "media/module.h"
#include "media/modules/jxl/read.h"
#include "media/still/writer.h"

/* libjxl's default effort would take many times as long as the carving. */
enum { DEFAULT_QUALITY = 90, TOP_QUALITY = 100 /* lossless */, EFFORT = 3 };
enum { MAX_PEAK = 65504 }; /* nits: the greatest half-precision float */

/* As cjxl's from 30 up, where 90 is a distance of 1. It stays under 20, at which libjxl would halve
 * the picture's size. */
static float distance_of(int quality)
{
    return quality >= 30 ? 0.1f + (float)(100 - quality) * 0.09f
                         : 6.4f + (float)(30 - quality) * 0.45f;
}

static bool describe_samples(JxlEncoder *encoder, const sc_picture *picture,
                             const struct still_metadata *metadata, bool lossless)
{
    JxlBasicInfo info;
    JxlEncoderInitBasicInfo(&info);
    info.xsize = (uint32_t)picture->width;
    info.ysize = (uint32_t)picture->height;
    info.bits_per_sample =
        (uint32_t)(picture->depth > 8 && metadata->significant_bits ? metadata->significant_bits
                                                                    : picture->depth);
    info.num_color_channels = picture->colour == SC_GREY ? 1 : 3;
    info.num_extra_channels = picture->flags & SC_ALPHA ? 1 : 0;
    info.alpha_bits = info.num_extra_channels * info.bits_per_sample;
    info.uses_original_profile = lossless;
    const struct light_levels *light = &metadata->light;
    const int peak = (int)((light->max_content ? light->max_content : light->display_max) / NIT);
    info.intensity_target = peak ? (float)sc_min(peak, MAX_PEAK) : jxl_usual_peak(metadata->cicp);
    return !JxlEncoderSetBasicInfo(encoder, &info);
}

/* Code points that libjxl has no name for become a profile. */
static bool describe_colour(JxlEncoder *encoder, const sc_picture *picture,
                            const struct still_metadata *metadata)
{
    const struct cicp cicp = metadata->cicp;
    const bool is_grey = picture->colour == SC_GREY;
    if (!cicp.present && metadata->icc.size)
        return !JxlEncoderSetICCProfile(encoder, metadata->icc.bytes, metadata->icc.size);
    JxlColorEncoding colour = {0};
    JxlColorEncodingSetToSRGB(&colour, is_grey);
    if (!cicp.present)
        return !JxlEncoderSetColorEncoding(encoder, &colour);

    colour.primaries = cicp.primaries == DISPLAY_P3           ? JXL_PRIMARIES_P3
                       : cicp.primaries == JXL_PRIMARIES_2100 ? JXL_PRIMARIES_2100
                                                              : JXL_PRIMARIES_SRGB;
    colour.transfer_function = (JxlTransferFunction)cicp.transfer;
    const bool has_primaries =
        colour.primaries != JXL_PRIMARIES_SRGB || cicp.primaries == JXL_PRIMARIES_SRGB;
    if (cicp_is_hdr(cicp) || (has_primaries && (cicp.transfer == JXL_TRANSFER_FUNCTION_SRGB ||
                                                cicp.transfer == JXL_TRANSFER_FUNCTION_LINEAR)))
        return !JxlEncoderSetColorEncoding(encoder, &colour);
    struct blob icc = {0};
    const bool described = icc_from_cicp(&icc, cicp, is_grey ? ICC_GREY : ICC_RGB) == ICC_DONE &&
                           !JxlEncoderSetICCProfile(encoder, icc.bytes, icc.size);
    blob_clear(&icc);
    return described;
}

/* Uncompressed, since few readers of metadata have Brotli. */
static bool add_boxes(JxlEncoder *encoder, const struct still_metadata *metadata)
{
    const struct blob *exif = &metadata->exif, *xmp = &metadata->xmp;
    if (!exif->size && !xmp->size)
        return true;
    static const uint8_t distance_to_header[4] = {0};
    struct blob box = {0};
    const bool added =
        !JxlEncoderUseBoxes(encoder) &&
        (!exif->size || (blob_append(&box, distance_to_header, sizeof distance_to_header) &&
                         blob_append(&box, exif->bytes, exif->size) &&
                         !JxlEncoderAddBox(encoder, "Exif", box.bytes, box.size, JXL_FALSE))) &&
        (!xmp->size || !JxlEncoderAddBox(encoder, "xml ", xmp->bytes, xmp->size, JXL_FALSE));
    blob_clear(&box);
    return added;
}

static bool add_frame(JxlEncoder *encoder, const sc_picture *picture, int quality, bool progressive)
{
    JxlEncoderFrameSettings *frame = JxlEncoderFrameSettingsCreate(encoder, NULL);
    const JxlPixelFormat format = jxl_format_of(picture);
    const bool lossless = quality == TOP_QUALITY;
    const JxlEncoderFrameSettingId passes =
        lossless ? JXL_ENC_FRAME_SETTING_RESPONSIVE : JXL_ENC_FRAME_SETTING_QPROGRESSIVE_AC;
    /* libjxl 0.7 crashes when lossless passes halve a side of one pixel. */
    progressive &= !lossless || (picture->width > 1 && picture->height > 1);
    return frame &&
           !JxlEncoderFrameSettingsSetOption(frame, JXL_ENC_FRAME_SETTING_EFFORT, EFFORT) &&
           (!progressive || !JxlEncoderFrameSettingsSetOption(frame, passes, 1)) &&
           !(lossless ? JxlEncoderSetFrameLossless(frame, JXL_TRUE)
                      : JxlEncoderSetFrameDistance(frame, distance_of(quality))) &&
           !JxlEncoderAddImageFrame(frame, &format, picture->plane[0],
                                    format.align * (size_t)(picture->height - 1) +
                                        (size_t)picture->width * sc_pixel_size(picture));
}

static bool drain(JxlEncoder *encoder, struct blob *file)
{
    JxlEncoderCloseInput(encoder);
    JxlEncoderStatus status;
    do {
        uint8_t piece[32 * 1024], *end = piece;
        size_t room = sizeof piece;
        status = JxlEncoderProcessOutput(encoder, &end, &room);
        if (!blob_append(file, piece, (size_t)(end - piece)))
            return false;
    } while (status == JXL_ENC_NEED_MORE_OUTPUT);
    return status == JXL_ENC_SUCCESS;
}

static int encode_jxl(const struct destination *destination, const sc_picture *picture,
                      const struct still_metadata *metadata, int quality, struct lossy_file *file)
{
    file->quality = quality ? quality : metadata->lossless ? TOP_QUALITY : DEFAULT_QUALITY;
    JxlEncoder *encoder = JxlEncoderCreate(NULL);
    void *runner = JxlThreadParallelRunnerCreate(
        NULL, destination->threads > 1 ? (size_t)destination->threads : 0);
    const bool encoded =
        encoder && runner &&
        !JxlEncoderSetParallelRunner(encoder, JxlThreadParallelRunner, runner) &&
        describe_samples(encoder, picture, metadata, file->quality == TOP_QUALITY) &&
        describe_colour(encoder, picture, metadata) && add_boxes(encoder, metadata) &&
        add_frame(encoder, picture, file->quality, destination->output->progressive) &&
        drain(encoder, &file->bytes);
    const JxlEncoderError error = encoder ? JxlEncoderGetError(encoder) : JXL_ENC_ERR_OOM;
    JxlEncoderDestroy(encoder);
    JxlThreadParallelRunnerDestroy(runner);
    if (encoded)
        return 0;
    if (error == JXL_ENC_ERR_OOM || error == JXL_ENC_ERR_OK)
        return fail_no_memory(destination->reporter);
    return fail_output(destination->reporter, "cannot write JPEG XL: libjxl gives error %d", error);
}

static const struct still_writer still_jxl_writer = {
    .takes_grey = true,
    .takes_alpha = true,
    .takes_16_bits = true,
    .takes_icc = true,
    .takes_cicp = true,
    .takes_peak_light = true,
    .takes_exif = true,
    .takes_xmp = true,
    .max_side = SC_MAX_SIDE,
    .encode = encode_jxl,
};

MODULE_EXPORT const struct still_module seamcarve_still_module = {
    .version = SC_VERSION,
    .reader = &still_jxl_reader,
    .writers = {[FORMAT_JXL] = &still_jxl_writer},
};
