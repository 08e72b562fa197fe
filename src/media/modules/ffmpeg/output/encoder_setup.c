/* Opens the encoder with the size, colours and settings that suit the source and the container. */
#include <strings.h>

#include <libavutil/avstring.h>

#include "media/modules/ffmpeg/colour.h"
#include "media/modules/ffmpeg/output/codec_choice.h"
#include "media/modules/ffmpeg/output/container.h"
#include "media/modules/ffmpeg/output/encoder.h"
#include "media/modules/ffmpeg/output/quality.h"

/* A view is ordinary video that plays anywhere, even where its source is HDR or ProRes. */
static const struct video_coding view_coding = {
    .codec = AV_CODEC_ID_NONE,
    .format = AV_PIX_FMT_YUV420P,
    .range = AVCOL_RANGE_MPEG,
    .matrix = AVCOL_SPC_BT709,
    .primaries = AVCOL_PRI_BT709,
    .transfer = AVCOL_TRC_BT709,
};

static int choose_size(struct encoder *encoder, const struct frame_layout *carved)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(encoder->context->pix_fmt);
    const char *codec = avcodec_get_name(encoder->context->codec_id);
    struct frame_layout kept = *carved;
    kept.width -= kept.width % FFMAX(encoder->info->width_step, 1);
    kept.height -= kept.height % FFMAX(encoder->info->height_step, 1);
    if (encoder->info->needs_whole_chroma) {
        kept.width -= kept.width % (1 << format->log2_chroma_w);
        kept.height -= kept.height % (1 << format->log2_chroma_h);
    }
    if (!kept.width || !kept.height)
        return fail_output(encoder->reporter, "%dx%d is too small for %s", carved->width,
                           carved->height, codec);
    if (kept.width != carved->width || kept.height != carved->height)
        reporter_log(encoder->reporter, SC_LOG_WARNING,
                     "%s cannot store the odd size %dx%d; writing %dx%d", codec, carved->width,
                     carved->height, kept.width, kept.height);
    encoder->carved = encoder->toned = kept;
    encoder->context->width = kept.width;
    encoder->context->height = kept.height;
    return 0;
}

/* HDR needs 10 bits, unless it came with fewer. Changes `source` to describe the mapped frames. */
static int tone_map_if_needed(struct encoder *encoder, struct video_coding *source)
{
    const int depth = av_pix_fmt_desc_get(encoder->context->pix_fmt)->comp[0].depth;
    if (!coding_is_hdr(source) || depth >= FFMIN(picture_shape(&encoder->carved).depth, 10))
        return 0;
    if (srgb_converter_open(&encoder->tone_mapper, source, &encoder->toned) < 0)
        return fail_no_memory(encoder->reporter);
    reporter_log(encoder->reporter, SC_LOG_WARNING, "%s cannot hold HDR; it is tone-mapped",
                 encoder->context->codec->name);
    source->primaries = AVCOL_PRI_BT709;
    source->transfer = AVCOL_TRC_BT709;
    source->has_mastering_display = source->has_content_light = false;
    source->icc = (struct blob){0};
    return 0;
}

/* Where the codec or the file cannot say what its samples mean, they become what readers assume. */
static void choose_coded_layout(struct encoder *encoder, const struct destination *destination,
                                const struct video_coding *source)
{
    const struct container *container = container_of(destination->format);
    const struct encoder_info *info = encoder->info;
    const char *name = destination->output->format->name;
    struct frame_layout *coded = &encoder->coded;
    *coded = layout_in_format(encoder->toned, encoder->context->pix_fmt);
    if (coded->matrix != AVCOL_SPC_RGB && info->range)
        coded->full_range = info->range == AVCOL_RANGE_JPEG;
    if (coded->matrix != AVCOL_SPC_RGB && info->only_bt601)
        coded->matrix = AVCOL_SPC_BT470BG;

    if (!container->untagged || quality_has_crf(encoder->context->codec))
        return; /* modern codecs carry colour tags themselves */
    if (coding_is_hdr(source))
        reporter_log(encoder->reporter, SC_LOG_WARNING, "%s cannot hold the HDR tags", name);
    if (picture_shape(coded).colour == SC_GREY)
        coded->full_range |= container->only_limited_range; /* unmarked grey is read as full */
    if (picture_shape(coded).colour != SC_YCBCR || info->only_bt601)
        return;
    if (encoder->toned.matrix == AVCOL_SPC_RGB)
        coded->matrix = matrix_by_size(coded->width, coded->height);
    if (coded->full_range && container->only_limited_range) {
        reporter_log(encoder->reporter, SC_LOG_WARNING,
                     "%s cannot mark video as full range; converting it to limited", name);
        coded->full_range = false;
    }
}

static void describe_colours(struct encoder *encoder, const struct video_coding *source)
{
    AVCodecContext *context = encoder->context;
    const struct frame_layout *coded = &encoder->coded;
    context->colorspace = coded->matrix;
    context->color_primaries = source->primaries;
    context->color_trc = source->transfer;
    /* MP4 records the matrix only beside the other two, which players take for BT.709. */
    if (picture_shape(coded).colour == SC_YCBCR && !source->icc.size) {
        if (source->primaries == AVCOL_PRI_UNSPECIFIED)
            context->color_primaries = AVCOL_PRI_BT709;
        if (source->transfer == AVCOL_TRC_UNSPECIFIED)
            context->color_trc = AVCOL_TRC_BT709;
    }
    context->chroma_sample_location = source->chroma_location;
    context->color_range = coded->full_range ? AVCOL_RANGE_JPEG
                           : coded->matrix == source->matrix && !encoder->carved.full_range
                               ? source->range /* which may be unspecified */
                               : AVCOL_RANGE_MPEG;
}

static void describe_fields(struct encoder *encoder, const struct destination *destination,
                            enum AVFieldOrder order, int carved_height)
{
    AVCodecContext *context = encoder->context;
    /* x264 needs whole rows of chroma in each field. */
    const int rows = 2 << av_pix_fmt_desc_get(context->pix_fmt)->log2_chroma_h;
    const bool codes_fields = encoder->info->codes_fields &&
                              (context->codec_id != AV_CODEC_ID_H264 || carved_height % rows == 0);
    encoder->scaler.by_fields = true;
    if (codes_fields)
        context->flags |= AV_CODEC_FLAG_INTERLACED_DCT | AV_CODEC_FLAG_INTERLACED_ME;
    if (codes_fields || container_of(destination->format)->tags_fields)
        context->field_order = order;
    else
        reporter_log(encoder->reporter, SC_LOG_WARNING,
                     "%s in %s cannot mark %dx%d as interlaced; the fields are kept, unmarked",
                     avcodec_get_name(context->codec_id), destination->output->format->name,
                     context->width, context->height);
}

static void describe_timing(struct encoder *encoder, const struct video_input *input)
{
    AVCodecContext *context = encoder->context;
    /* Without a rate, x264 would take it from the time base and declare too high a level. */
    context->framerate = input->frame_rate;
    context->time_base = encoder->fixed_rate ? av_inv_q(input->frame_rate) : input->time_base;
    context->pkt_timebase = context->time_base;
    /* The older codecs count time in frames, or in 16 bits. The container gets the true times. */
    if (encoder->info->counts_frames)
        av_reduce(&context->time_base.num, &context->time_base.den, context->framerate.den,
                  context->framerate.num, UINT16_MAX);
    /* MP4 times reordered frames by their decoding, which would lose an animation's last delay. */
    if (input->animation || encoder->info->counts_frames)
        context->max_b_frames = 0;
}

static void warn_unused(const struct encoder *encoder, const char *option)
{
    reporter_log(encoder->reporter, SC_LOG_WARNING, "%s has no effect on %s video", option,
                 encoder->fixed_rate ? "raw" : avcodec_get_name(encoder->context->codec_id));
}

static int set_quality(struct encoder *encoder, int crf)
{
    AVCodecContext *context = encoder->context;
    if (quality_has_crf(context->codec))
        return quality_set_crf(context, crf, encoder->reporter);
    if (crf >= 0)
        warn_unused(encoder, "--crf");
    if (!encoder->info->codec) { /* the older encoders' way to constant quality */
        context->flags |= AV_CODEC_FLAG_QSCALE;
        /* Theora's scale runs the other way, up to 10. */
        context->global_quality = (context->codec_id == AV_CODEC_ID_THEORA ? 8 : 3) * FF_QP2LAMBDA;
    }
    return 0;
}

/* x264's names serve all the preferred encoders, so that one --preset suits a mixed batch. */
static int set_preset(struct encoder *encoder, const char *name, bool is_view)
{
    static const char *const presets[PRESET_COUNT] = {
        "ultrafast", "superfast", "veryfast", "faster",   "fast",
        "medium",    "slow",      "slower",   "veryslow", "placebo"};
    enum { DEFAULT_PRESET = 5, VIEW_PRESET = 2 };
    const struct encoder_info *info = encoder->info;
    AVCodecContext *context = encoder->context;
    if (!info->codec) {
        const int status = name ? av_opt_set(context, "preset", name, AV_OPT_SEARCH_CHILDREN) : 0;
        if (status == AVERROR_OPTION_NOT_FOUND)
            warn_unused(encoder, "--preset");
        else if (status < 0)
            return fail_output(encoder->reporter, "unknown preset '%s' for %s", name,
                               context->codec->name);
        return 0;
    }
    int preset = name ? 0 : is_view ? VIEW_PRESET : DEFAULT_PRESET;
    while (name && preset < PRESET_COUNT && strcasecmp(name, presets[preset]) != 0)
        preset++;
    /* Checked here because x264 would print its own complaint. */
    if (preset == PRESET_COUNT)
        return fail_output(encoder->reporter,
                           "unknown preset '%s'; try ultrafast, superfast, veryfast, faster, fast, "
                           "medium, slow, slower, veryslow or placebo",
                           name);
    if (info->speeds[0])
        av_opt_set_int(context->priv_data, info->speed_option, info->speeds[preset], 0);
    else if (info->speed_option)
        av_opt_set(context->priv_data, info->speed_option, presets[preset], 0);
    else if (name)
        warn_unused(encoder, "--preset");
    return 0;
}

static void append_display(char *text, size_t size, const struct encoder_info *info,
                           const AVMasteringDisplayMetadata *display)
{
    /* SMPTE ST 2086 counts chromaticity and luminance in these parts. */
    enum { CHROMATICITY_PARTS = 50000, LUMINANCE_PARTS = 10000 };
    static const char *const labels[] = {"G", "B", "R", "WP", "L"};
    const AVRational luminance[] = {display->max_luminance, display->min_luminance};
    const AVRational *pairs[] = {display->display_primaries[1], display->display_primaries[2],
                                 display->display_primaries[0], display->white_point, luminance};
    av_strlcatf(text, size, ":%s=", info->display_key);
    for (size_t i = 0; i < FF_ARRAY_ELEMS(pairs); i++) {
        const int parts = pairs[i] == luminance ? LUMINANCE_PARTS : CHROMATICITY_PARTS;
        const double first = pairs[i][0].den ? av_q2d(pairs[i][0]) : 0;
        const double second = pairs[i][1].den ? av_q2d(pairs[i][1]) : 0;
        if (info->takes_fractions)
            av_strlcatf(text, size, "%s(%.5f,%.5f)", labels[i], first, second);
        else
            av_strlcatf(text, size, "%s(%.0f,%.0f)", labels[i], first * parts, second * parts);
    }
}

static int set_options(struct encoder *encoder, const struct video_coding *source, bool has_preset)
{
    enum { FULL_HD_PIXELS = 1920 * 1088 };
    const struct encoder_info *info = encoder->info;
    AVCodecContext *context = encoder->context;
    /* An option that this release of FFmpeg lacks is no error. */
    av_set_options_string(context, info->options, "=", ":");
    if (pixel_format_has_alpha(context->pix_fmt))
        av_set_options_string(context, info->alpha_options, "=", ":");
    /* ProRes keeps the source's profile, since that sets its quality. */
    if (info->codec && context->codec_id == AV_CODEC_ID_PRORES &&
        source->codec == AV_CODEC_ID_PRORES && source->profile >= 0)
        av_opt_set_int(context->priv_data, "profile", source->profile, 0);
    /* Version 3 has slices, and so threads, but needs room for them. */
    if (info->codec && context->codec_id == AV_CODEC_ID_FFV1 &&
        FFMIN(context->width, context->height) >= 16)
        context->level = 3;

    char text[512] = "";
    if (info->parameters)
        av_strlcat(text, info->parameters, sizeof text);
    if (info->lean_parameters && !has_preset &&
        (int64_t)context->width * context->height > FULL_HD_PIXELS)
        av_strlcat(text, info->lean_parameters, sizeof text);
    if (info->narrow_parameters && context->width <= NARROW_WIDTH)
        av_strlcat(text, info->narrow_parameters, sizeof text);
    if (info->display_key && source->has_mastering_display &&
        source->mastering_display.has_primaries && source->mastering_display.has_luminance)
        append_display(text, sizeof text, info, &source->mastering_display);
    if (info->light_key && source->has_content_light)
        av_strlcatf(text, sizeof text, ":%s=%u,%u", info->light_key, source->content_light.MaxCLL,
                    source->content_light.MaxFALL);
    if (*text &&
        av_opt_set(context->priv_data, info->parameters_option, text + 1, 0) == AVERROR(ENOMEM))
        return fail_no_memory(encoder->reporter);
    return 0;
}

int encoder_open(struct encoder *encoder, const struct destination *destination,
                 const struct video_input *input, const struct frame_layout *carved, int threads)
{
    /* Some of FFmpeg's own encoders refuse over 32 slices, and all over 64 frames at once. */
    enum { MAX_OWN_THREADS = 32, MAX_LIBRARY_THREADS = 64 };
    const struct container *container = container_of(destination->format);
    const struct media_output *output = destination->output;
    struct video_coding source = destination->is_view ? view_coding : input->coding;
    encoder->reporter = destination->reporter;
    encoder->fixed_rate = container->raw;

    const sc_picture shape = picture_shape(carved);
    const struct colour_space space = colour_space_of_frames(&source, carved);
    encoder->ground = ground_white(&shape);
    /* No warning about flattening if the user chose the background colour. */
    encoder->warned_of_transparency = output->has_ground;
    if (shape.flags & SC_ALPHA && output->has_ground &&
        !colour_space_paint(&encoder->ground, &space, &shape, output->ground))
        return fail_no_memory(encoder->reporter);

    struct codec_choice choice;
    if (codec_choose(&choice, destination, &source, FFMIN(carved->width, carved->height)))
        return -1;
    AVCodecContext *context = encoder->context = avcodec_alloc_context3(choice.codec);
    if (!context)
        return fail_no_memory(encoder->reporter);
    encoder->info = choice.info;
    context->pix_fmt = choice.format;
    context->sample_aspect_ratio = carved->pixel_aspect;
    if (choose_size(encoder, carved) || tone_map_if_needed(encoder, &source))
        return -1;
    choose_coded_layout(encoder, destination, &source);
    describe_colours(encoder, &source);
    if (coding_has_fields(&source))
        describe_fields(encoder, destination, source.field_order, carved->height);
    describe_timing(encoder, input);

    const int usual = choice.codec->wrapper_name ? MAX_LIBRARY_THREADS : MAX_OWN_THREADS;
    context->thread_count =
        FFMIN(threads, choice.info->max_threads ? choice.info->max_threads : usual);
    /* Some encoders of other codecs have the option for closed captions, and ignore it. */
    encoder->loses_captions =
        !av_match_name(avcodec_get_name(context->codec_id), "h264,hevc,av1,mpeg2video") ||
        av_opt_set_int(context, "a53cc", 1, AV_OPT_SEARCH_CHILDREN) < 0;
    const AVOutputFormat *muxer = av_guess_format(container->muxer, NULL, NULL);
    if (muxer && muxer->flags & AVFMT_GLOBALHEADER)
        context->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    if (set_quality(encoder, output->crf) || set_options(encoder, &source, output->preset) ||
        set_preset(encoder, output->preset, destination->is_view))
        return -1;

    const char *format = av_get_pix_fmt_name(choice.format);
    const int status = avcodec_open2(context, choice.codec, NULL);
    if (status < 0)
        return fail_output(encoder->reporter, "%s cannot encode %dx%d %s: %s", choice.codec->name,
                           context->width, context->height, format, av_err2str(status));
    reporter_log(encoder->reporter, SC_LOG_INFO, "encoding %s with %s", format, choice.codec->name);
    return 0;
}
