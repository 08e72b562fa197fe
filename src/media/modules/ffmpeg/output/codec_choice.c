#include "media/modules/ffmpeg/output/codec_choice.h"

#include <string.h>
#include <strings.h>

#include <libavutil/avstring.h>

#include "media/modules/ffmpeg/output/container.h"
#include "media/modules/ffmpeg/output/quality.h"

/* The raw encoder takes anything, so the list is that of the y4m muxer. */
static const enum AVPixelFormat y4m_formats[] = {
    AV_PIX_FMT_YUV420P,   AV_PIX_FMT_YUV422P,   AV_PIX_FMT_YUV444P,   AV_PIX_FMT_YUV411P,
    AV_PIX_FMT_YUV420P10, AV_PIX_FMT_YUV422P10, AV_PIX_FMT_YUV444P10, AV_PIX_FMT_YUV420P12,
    AV_PIX_FMT_YUV422P12, AV_PIX_FMT_YUV444P12, AV_PIX_FMT_YUV420P16, AV_PIX_FMT_YUV422P16,
    AV_PIX_FMT_YUV444P16, AV_PIX_FMT_GRAY8,     AV_PIX_FMT_GRAY10,    AV_PIX_FMT_GRAY12,
    AV_PIX_FMT_GRAY16,    AV_PIX_FMT_GRAY9,     AV_PIX_FMT_YUV420P9,  AV_PIX_FMT_YUV422P9,
    AV_PIX_FMT_YUV444P9,  AV_PIX_FMT_YUV420P14, AV_PIX_FMT_YUV422P14, AV_PIX_FMT_YUV444P14,
    AV_PIX_FMT_NONE,
};

static const enum AVPixelFormat quicktime_raw_formats[] = {AV_PIX_FMT_UYVY422, AV_PIX_FMT_RGB24,
                                                           AV_PIX_FMT_ARGB, AV_PIX_FMT_NONE};

static enum AVPixelFormat nearest_format(const enum AVPixelFormat *formats,
                                         enum AVPixelFormat wanted)
{
    if (!formats)
        return wanted;
    for (const enum AVPixelFormat *format = formats; *format != AV_PIX_FMT_NONE; format++)
        if (*format == wanted)
            return wanted;
    return avcodec_find_best_pix_fmt_of_list(formats, wanted, pixel_format_has_alpha(wanted), NULL);
}

/* The codec is NULL if there is no video encoder of that name. */
static struct codec_choice named_encoder(const char *name, enum AVPixelFormat wanted)
{
    const AVCodec *codec = avcodec_find_encoder_by_name(name);
    if (!codec || codec->type != AVMEDIA_TYPE_VIDEO)
        return (struct codec_choice){0};
    return (struct codec_choice){codec, encoder_info_of(codec),
                                 nearest_format(compat_pixel_formats(codec), wanted)};
}

/* Likewise, but `name` may be a codec's too. */
static struct codec_choice find_encoder(const char *name, enum AVPixelFormat wanted,
                                        int shortest_side)
{
    for (const struct encoder_info *info = encoder_infos; info->codec; info++) {
        if (!strcasecmp(name, info->names))
            return named_encoder(info->names, wanted);
        if (strcasecmp(name, info->codec) != 0)
            continue;
        const struct codec_choice choice = named_encoder(info->names, wanted);
        if (choice.codec &&
            (!info->is_restricted || (choice.format == wanted && shortest_side >= 64)))
            return choice;
    }
    return named_encoder(name, wanted);
}

static enum AVPixelFormat raw_format(const struct destination *destination, enum AVPixelFormat own)
{
    const enum format_id id = destination->format->id;
    /* Few programs read y4m with alpha, so it is written only for a source that is YUVA444P. */
    if ((id == FORMAT_Y4M && own == AV_PIX_FMT_YUVA444P) ||
        (id == FORMAT_NUT && avcodec_pix_fmt_to_codec_tag(own)))
        return own;
    return nearest_format(id == FORMAT_MOV ? quicktime_raw_formats : y4m_formats, own);
}

/* Replaces a format that the encoder offers, but players, the container or the profile refuse. */
static enum AVPixelFormat usable_format(const struct codec_choice *choice,
                                        const struct destination *destination,
                                        const struct video_coding *source)
{
    const enum AVCodecID id = choice->codec->id;
    const enum AVPixelFormat format = choice->format;
    /* Few players show a lossy codec's RGB, which a GIF or a screen capture would otherwise get. */
    if (quality_has_crf(choice->codec) && id != source->codec && format == AV_PIX_FMT_GBRP)
        return AV_PIX_FMT_YUV420P;
    /* Hardware encoders accept RGBA, and silently drop the alpha. */
    if (encoder_is_hardware(choice->codec) && id != AV_CODEC_ID_PRORES &&
        pixel_format_has_alpha(format))
        return nearest_format(compat_pixel_formats(choice->codec), AV_PIX_FMT_YUV420P);
    if (id == AV_CODEC_ID_DNXHD)
        return AV_PIX_FMT_YUV422P;
    return id == AV_CODEC_ID_RAWVIDEO ? raw_format(destination, format) : format;
}

static bool container_holds(const struct destination *destination,
                            const struct codec_choice *choice)
{
    const struct container *container = container_of(destination->format);
    const enum AVCodecID id = choice->codec->id;
    if (choice->info->codec || container->raw)
        return av_match_name(avcodec_get_name(id), container->kept_codecs);
    /* The query says yes to VP8 in MP4, whose muxer then refuses it, and no to the codecs that
     * Matroska holds by their AVI tags. */
    if (id == AV_CODEC_ID_VP8 && is_mp4_family(destination))
        return false;
    const struct AVCodecTag *const avi_tags[] = {avformat_get_riff_video_tags(), NULL};
    return (destination->format->id == FORMAT_MKV && av_codec_get_tag(avi_tags, id)) ||
           avformat_query_codec(av_guess_format(container->muxer, NULL, NULL), id,
                                FF_COMPLIANCE_NORMAL);
}

static int choose_by_name(struct codec_choice *choice, const struct destination *destination,
                          const struct video_coding *source, int shortest_side)
{
    const enum AVPixelFormat own_format = pixel_format_for_carving(source->format, false);
    const char *name = destination->output->codec;
    *choice = find_encoder(strcasecmp(name, "h265") ? name : "hevc", own_format, shortest_side);
    const AVCodecDescriptor *codec = choice->codec ? NULL : avcodec_descriptor_get_by_name(name);
    const AVCodec *usual = codec ? avcodec_find_encoder(codec->id) : NULL;
    if (usual)
        *choice = find_encoder(usual->name, own_format, shortest_side);
    if (!choice->codec)
        return fail_output(destination->reporter,
                           "unknown codec '%s'; try h264, hevc, vp9, av1, prores, ffv1 or the name "
                           "of an FFmpeg video encoder",
                           name);
    choice->format = usable_format(choice, destination, source);
    if (!container_holds(destination, choice))
        return fail_output(destination->reporter, "%s cannot hold %s video",
                           destination->output->format->name, avcodec_get_name(choice->codec->id));
    return 0;
}

/* The container's codec for a source with alpha; NULL if there is none, or no need of one. */
static const char *codec_for_alpha(const struct format *format, const struct video_coding *source)
{
    const char *own_codec = avcodec_get_name(source->codec);
    if (format->id == FORMAT_MOV && av_match_name(own_codec, "qtrle,png"))
        return own_codec;
    if (!source->starts_transparent) /* screen captures and GIFs have alpha, and no use for it */
        return NULL;
    if (format->id == FORMAT_MOV)
        return "prores";
    if (coding_is_hdr(source))
        return format->id == FORMAT_MKV ? "ffv1" : NULL;
    return container_of(format)->holds_vp9_alpha ? "vp9" : NULL;
}

/* The pixel format that plays everywhere, but with 10 bits for HDR, which would band in 8. */
static enum AVPixelFormat fallback_format(const struct video_coding *source, const char *codec)
{
    if (coding_is_hdr(source))
        return AV_PIX_FMT_YUV420P10;
    return pixel_format_has_alpha(source->format) && !strcmp(codec, "vp9") ? AV_PIX_FMT_YUVA420P
                                                                           : AV_PIX_FMT_YUV420P;
}

static int choose_by_source(struct codec_choice *choice, const struct destination *destination,
                            const struct video_coding *source, int shortest_side)
{
    const struct container *container = container_of(destination->format);
    const enum AVPixelFormat own_format = pixel_format_for_carving(source->format, false);
    const char *own_codec = avcodec_get_name(source->codec), *fallback = container->fallback_codec;
    const bool is_rgb_h264 = source->codec == AV_CODEC_ID_H264 && own_format == AV_PIX_FMT_GBRP;
    choice->codec = NULL;
    if (av_match_name(own_codec, container->kept_codecs))
        *choice = find_encoder(is_rgb_h264 ? "libx264rgb" : own_codec, own_format, shortest_side);
    if (!choice->codec || shortest_side < choice->info->shortest_side)
        *choice = find_encoder(fallback, fallback_format(source, fallback), shortest_side);
    if (!choice->codec)
        return fail_output(destination->reporter, "this FFmpeg has no %s encoder; try --codec",
                           fallback);
    if (container->untagged)
        choice->format = raw_format(destination, own_format);

    const char *name = codec_for_alpha(destination->format, source);
    if (name && pixel_format_has_alpha(own_format) && !pixel_format_has_alpha(choice->format)) {
        const struct codec_choice other = find_encoder(
            name, strcmp(name, "vp9") ? own_format : AV_PIX_FMT_YUVA420P, shortest_side);
        if (other.codec && pixel_format_has_alpha(other.format))
            *choice = other;
    }
    return 0;
}

int codec_choose(struct codec_choice *choice, const struct destination *destination,
                 const struct video_coding *source, int shortest_side)
{
    if (destination->output->codec ? choose_by_name(choice, destination, source, shortest_side)
                                   : choose_by_source(choice, destination, source, shortest_side))
        return -1;
    const bool is_vpx =
        choice->codec->id == AV_CODEC_ID_VP9 || choice->codec->id == AV_CODEC_ID_VP8;
    if (is_vpx && choice->format == AV_PIX_FMT_YUVA420P &&
        !container_of(destination->format)->holds_vp9_alpha)
        choice->format = AV_PIX_FMT_YUV420P;
    return 0;
}
