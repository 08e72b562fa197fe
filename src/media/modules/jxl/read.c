#include "media/modules/jxl/read.h"

#include <stdlib.h>

#include <jxl/decode.h>
#include <jxl/resizable_parallel_runner.h>
#include <jxl/version.h>

#include "media/convert.h"
#include "media/metadata/icc.h"
#include "media/modules/jxl/boxes.h"

/* Until 0.9, the colour queries took a pixel format, which they ignored. */
#if JPEGXL_MAJOR_VERSION == 0 && JPEGXL_MINOR_VERSION < 9
#define COLOUR_OF(decoder, target) decoder, NULL, target
#else
#define COLOUR_OF(decoder, target) decoder, target
#endif

struct jxl_decoder {
    uint8_t *file;
    JxlDecoder *jxl;
    void *runner; /* libjxl takes it before the header, when the threads are not yet known */
    JxlBasicInfo info;
    struct blob decoded_icc; /* of the decoded pixels, where that is not the file's profile */
};

static int fail_decoding(struct still_input *input, JxlDecoderStatus status)
{
    return fail_input(input->reporter, "%s",
                      status == JXL_DEC_NEED_MORE_INPUT
                          ? "is cut short"
                          : "damaged JPEG XL: its picture cannot be decoded");
}

static int expect(struct still_input *input, JxlDecoderStatus event)
{
    const struct jxl_decoder *decoder = input->decoder;
    const JxlDecoderStatus status = JxlDecoderProcessInput(decoder->jxl);
    return status == event ? 0 : fail_decoding(input, status);
}

/* Refuses CMYK, and notes the channels that are lost. libjxl renders spot colours itself. */
static int check_extra_channels(struct still_input *input, const struct jxl_decoder *decoder)
{
    int alphas = 0;
    for (uint32_t i = 0; i < decoder->info.num_extra_channels; i++) {
        JxlExtraChannelInfo channel;
        if (JxlDecoderGetExtraChannelInfo(decoder->jxl, i, &channel))
            return fail_decoding(input, JXL_DEC_ERROR);
        if (channel.type == JXL_CHANNEL_BLACK)
            return fail_input(input->reporter, "JPEG XL in CMYK is not supported");
        if (channel.type == JXL_CHANNEL_DEPTH)
            input->metadata.left_out |= LEFT_OUT_DEPTH_MAP;
        else if (channel.type == JXL_CHANNEL_ALPHA ? alphas++
                                                   : channel.type != JXL_CHANNEL_SPOT_COLOR)
            input->metadata.left_out |= LEFT_OUT_CHANNELS;
    }
    return 0;
}

static int read_header(struct still_input *input)
{
    struct jxl_decoder *decoder = input->decoder;
    if (!(decoder->jxl = JxlDecoderCreate(NULL)) ||
        !(decoder->runner = JxlResizableParallelRunnerCreate(NULL)) ||
        JxlDecoderSetParallelRunner(decoder->jxl, JxlResizableParallelRunner, decoder->runner))
        return fail_no_memory(input->reporter);
    if (!(decoder->file = source_read_all(input->source)))
        return -1;
    JxlDecoder *jxl = decoder->jxl;
    JxlDecoderSubscribeEvents(jxl,
                              JXL_DEC_BASIC_INFO | JXL_DEC_COLOR_ENCODING | JXL_DEC_FULL_IMAGE);
    JxlDecoderSetKeepOrientation(jxl, JXL_TRUE);
    JxlDecoderSetUnpremultiplyAlpha(jxl, JXL_TRUE);
    /* The input is never closed, so that a short file is told from a damaged one. */
    JxlDecoderSetInput(jxl, decoder->file, (size_t)input->source->size);
    const JxlBasicInfo *info = &decoder->info;
    if (expect(input, JXL_DEC_BASIC_INFO))
        return -1;
    JxlDecoderGetBasicInfo(jxl, &decoder->info);
    if (source_check_size(input->source, info->xsize, info->ysize) ||
        check_extra_channels(input, decoder))
        return -1;
    input->picture.width = (int)info->xsize;
    input->picture.height = (int)info->ysize;
    input->orientation = orientation_from_tag(info->orientation);
    /* Lossy files are stored in a colour space of the codec's own. */
    input->metadata.lossless = info->uses_original_profile;
    if (info->have_animation)
        input->metadata.left_out |= LEFT_OUT_PICTURES;
    return jxl_read_boxes(input, decoder->file);
}

static int read_profile(struct still_input *input, JxlColorProfileTarget target, struct blob *icc)
{
    const struct jxl_decoder *decoder = input->decoder;
    size_t size;
    if (JxlDecoderGetICCProfileSize(COLOUR_OF(decoder->jxl, target), &size) || !size)
        return 0;
    if (!(icc->bytes = malloc(size)))
        return fail_no_memory(input->reporter);
    icc->size = size;
    if (JxlDecoderGetColorAsICCProfile(COLOUR_OF(decoder->jxl, target), icc->bytes, size))
        blob_clear(icc);
    return 0;
}

/* libjxl's numbers are those of H.273, except that it has one for P3 with any white. */
static bool find_code_points(const JxlColorEncoding *colour, struct cicp *cicp)
{
    const int primaries =
        colour->color_space == JXL_COLOR_SPACE_GRAY ? JXL_PRIMARIES_SRGB : (int)colour->primaries;
    const JxlTransferFunction transfer = colour->transfer_function;
    if (colour->white_point != JXL_WHITE_POINT_D65 || primaries == JXL_PRIMARIES_CUSTOM ||
        (transfer != JXL_TRANSFER_FUNCTION_SRGB && transfer != JXL_TRANSFER_FUNCTION_LINEAR &&
         transfer != JXL_TRANSFER_FUNCTION_PQ && transfer != JXL_TRANSFER_FUNCTION_HLG))
        return false;
    *cicp = (struct cicp){
        .present = primaries != JXL_PRIMARIES_SRGB || transfer != JXL_TRANSFER_FUNCTION_SRGB,
        .primaries = (uint8_t)(primaries == JXL_PRIMARIES_P3 ? DISPLAY_P3 : primaries),
        .transfer = (uint8_t)transfer};
    return true;
}

/* libjxl 0.7 cannot decode a lossy file to a profile. It can to BT.2100's primaries, which hold the
 * colours of nearly every profile, and Little CMS goes on from there. */
static int read_colour(struct still_input *input, struct jxl_decoder *decoder)
{
    struct still_metadata *metadata = &input->metadata;
    JxlColorEncoding colour;
    if (!JxlDecoderGetColorAsEncodedProfile(
            COLOUR_OF(decoder->jxl, JXL_COLOR_PROFILE_TARGET_ORIGINAL), &colour))
        return find_code_points(&colour, &metadata->cicp)
                   ? 0
                   : read_profile(input, JXL_COLOR_PROFILE_TARGET_DATA, &metadata->icc);
    if (read_profile(input, JXL_COLOR_PROFILE_TARGET_ORIGINAL, &metadata->icc))
        return -1;
    if (decoder->info.uses_original_profile)
        return 0;
    const bool is_srgb = icc_is_srgb(&metadata->icc);
    colour = (JxlColorEncoding){
        .color_space =
            decoder->info.num_color_channels == 1 ? JXL_COLOR_SPACE_GRAY : JXL_COLOR_SPACE_RGB,
        .white_point = JXL_WHITE_POINT_D65,
        .primaries = is_srgb ? JXL_PRIMARIES_SRGB : JXL_PRIMARIES_2100,
        .transfer_function = JXL_TRANSFER_FUNCTION_SRGB,
        .rendering_intent = JXL_RENDERING_INTENT_RELATIVE,
    };
    if (JxlDecoderSetPreferredColorProfile(decoder->jxl, &colour))
        return fail_decoding(input, JXL_DEC_ERROR);
    return is_srgb ? 0 : read_profile(input, JXL_COLOR_PROFILE_TARGET_DATA, &decoder->decoded_icc);
}

static int convert_to_file_profile(struct still_input *input, const struct jxl_decoder *decoder)
{
    struct blob *icc = &input->metadata.icc;
    const enum icc_status status = icc_convert(&decoder->decoded_icc, icc, &input->picture, false);
    if (status == ICC_NO_MEMORY)
        return fail_no_memory(input->reporter);
    return status == ICC_DONE
               ? 0
               : still_keep(input, icc, decoder->decoded_icc.bytes, decoder->decoded_icc.size);
}

static int decode(struct still_input *input, JxlDecoder *jxl)
{
    const sc_picture *picture = &input->picture;
    const JxlPixelFormat format = jxl_format_of(picture);
    if (expect(input, JXL_DEC_NEED_IMAGE_OUT_BUFFER))
        return -1;
    if (JxlDecoderSetImageOutBuffer(jxl, &format, picture->plane[0],
                                    format.align * (size_t)picture->height))
        return fail_decoding(input, JXL_DEC_ERROR);
    const JxlDecoderStatus status = JxlDecoderProcessInput(jxl);
    if (status == JXL_DEC_FULL_IMAGE)
        return 0;
    if (status == JXL_DEC_NEED_MORE_INPUT && input->source->rules.salvage &&
        !JxlDecoderFlushImage(jxl))
        return still_damage(input, "is cut short");
    return fail_decoding(input, status);
}

static int read_pixels(struct still_input *input)
{
    struct jxl_decoder *decoder = input->decoder;
    const JxlBasicInfo *info = &decoder->info;
    JxlResizableParallelRunnerSetThreads(decoder->runner, (size_t)input->threads);
    if (expect(input, JXL_DEC_COLOR_ENCODING) || read_colour(input, decoder))
        return -1;
    /* A default peak is no measurement. libjxl 0.7 writes the SDR default even for lossy HDR. */
    const float peak = info->intensity_target;
    if (peak != jxl_usual_peak(input->metadata.cicp) && peak != jxl_usual_peak((struct cicp){0}))
        input->metadata.light.max_content = (uint32_t)((double)peak * NIT);
    const int bits = sc_max((int)info->bits_per_sample, (int)info->alpha_bits);
    sc_picture *picture = &input->picture;
    picture->colour = info->num_color_channels == 1 ? SC_GREY : SC_RGB;
    picture->flags = SC_PACKED | (info->alpha_bits ? SC_ALPHA : 0);
    picture->depth = bits > 8 || decoder->decoded_icc.size ? 16 : 8;
    input->metadata.significant_bits = bits > 8 && bits < 16 ? bits : 0;
    if (still_allocate(input, picture->width, picture->height) || decode(input, decoder->jxl) ||
        (decoder->decoded_icc.size && convert_to_file_profile(input, decoder)))
        return -1;
    if (bits <= 8 && picture->depth > 8)
        convert_to_8_bits(picture);
    if (info->exponent_bits_per_sample || bits > 16)
        reporter_log(input->reporter, SC_LOG_WARNING, "its %d-bit %s samples become 16-bit ones",
                     bits, info->exponent_bits_per_sample ? "floating-point" : "integer");
    return 0;
}

static void close_decoder(void *opaque)
{
    struct jxl_decoder *decoder = opaque;
    JxlDecoderDestroy(decoder->jxl);
    JxlResizableParallelRunnerDestroy(decoder->runner);
    blob_clear(&decoder->decoded_icc);
    free(decoder->file);
}

const struct still_reader still_jxl_reader = {
    .decoder_size = sizeof(struct jxl_decoder),
    .read_header = read_header,
    .read_pixels = read_pixels,
    .close = close_decoder,
};
