#include "media/modules/ffmpeg/input/open.h"

#include <stdlib.h>

#include "media/modules/ffmpeg/input/alpha_track.h"
#include "media/modules/ffmpeg/input/aperture.h"
#include "media/modules/ffmpeg/input/mask_video.h"
#include "media/modules/ffmpeg/input/packet_feed.h"
#include "media/modules/ffmpeg/input/timing.h"

static bool has_brand(const struct video_input *input, const char *brand)
{
    const AVDictionaryEntry *tag = av_dict_get(input->container->metadata, "major_brand", NULL, 0);
    return tag && !strcmp(tag->value, brand);
}

static bool is_lossless(const struct video_input *input)
{
    if (input->animation)
        return !input->animation->layout.lossy;
    const AVCodecDescriptor *codec = avcodec_descriptor_get(input->coding.codec);
    return codec && codec->props & AV_CODEC_PROP_LOSSLESS && !(codec->props & AV_CODEC_PROP_LOSSY);
}

static AVStream *main_picture(const struct video_input *input)
{
    AVFormatContext *container = input->container;
    AVStream *first = NULL;
    for (unsigned i = 0; i < container->nb_streams; i++) {
        AVStream *stream = container->streams[i];
        /* An AVIF sequence may list a still first, and its alpha last. */
        if (is_moving_picture(stream) && stream->nb_frames > 1 && has_brand(input, "avis"))
            return stream;
        if (is_moving_picture(stream) && !first)
            first = stream;
    }
    const int best = av_find_best_stream(container, AVMEDIA_TYPE_VIDEO, -1, -1, NULL, 0);
    return best >= 0 && is_moving_picture(container->streams[best]) ? container->streams[best]
                                                                    : first;
}

static int choose_stream(struct video_input *input)
{
    input->stream = main_picture(input);
    if (!input->stream)
        return fail_input(input->reporter, "has no video, only sound or data");

    const AVCodecParameters *coded = input->stream->codecpar;
    if (!(input->codec = avcodec_find_decoder(coded->codec_id)))
        return fail_input(input->reporter, "no decoder for its video (%s)",
                          avcodec_get_name(coded->codec_id));
    const bool has_size = coded->width > 0 && coded->height > 0;
    if (has_size && source_check_size(input->source, coded->width, coded->height))
        return -1;
    if (!has_size || !av_pix_fmt_desc_get(coded->format))
        return demuxer_fail_undescribed(input->source, input->demuxer.position);
    if (coding_from_stream(&input->coding, input->stream) < 0)
        return fail_no_memory(input->reporter);
    return 0;
}

/* WebM keeps alpha beside the frames, where only libvpx looks for it. */
static void prefer_decoder_with_alpha(struct video_input *input)
{
    const AVDictionaryEntry *mode = av_dict_get(input->stream->metadata, "alpha_mode", NULL, 0);
    const enum AVCodecID id = input->codec->id;
    if (!mode || strcmp(mode->value, "1") != 0 || input->coding.format != AV_PIX_FMT_YUV420P ||
        (id != AV_CODEC_ID_VP8 && id != AV_CODEC_ID_VP9))
        return;
    const AVCodec *libvpx =
        avcodec_find_decoder_by_name(id == AV_CODEC_ID_VP9 ? "libvpx-vp9" : "libvpx");
    if (libvpx) {
        input->codec = libvpx;
        input->coding.format = AV_PIX_FMT_YUVA420P;
    }
}

static struct aperture find_aperture(const struct video_input *input)
{
    AVStream *stream = input->stream;
    const struct source *source = input->source;
    const int width = stream->codecpar->width, height = stream->codecpar->height;
    const struct span file = source->is_pipe
                                 ? span_of_memory(input->demuxer.replay, input->demuxer.replay_size)
                                 : source_span(source);
    int video_index = 0;
    for (int i = 0; i < stream->index; i++)
        video_index += is_moving_picture(input->container->streams[i]);
    struct aperture aperture;
    const bool is_cropped =
        (video_input_is_demuxed_by(input, "mov") &&
         aperture_from_mp4(&aperture, file, (uint32_t)stream->id, width, height)) ||
        (video_input_is_demuxed_by(input, "matroska") &&
         aperture_from_matroska(&aperture, file, video_index, width, height));
    if (!is_cropped)
        return (struct aperture){{0, 0, width, height},
                                 av_guess_sample_aspect_ratio(input->container, stream, NULL)};
    /* FFmpeg's guess would fit the uncropped frame to the cropped display size. */
    if (!aperture.pixel_aspect.num)
        aperture.pixel_aspect = stream->codecpar->sample_aspect_ratio;
    return aperture;
}

static void describe_picture(struct video_input *input)
{
    const AVCodecParameters *coded = input->stream->codecpar;
    const struct aperture aperture = find_aperture(input);
    input->coded_width = coded->width;
    input->coded_height = coded->height;
    input->aperture = aperture.shown;
    const struct frame_layout layout =
        layout_from_tags(aperture.shown.width, aperture.shown.height, input->coding.format,
                         coded->color_range, input->coding.matrix);
    input->coding.format = layout.format;
    input->orientation =
        orientation_from_matrix(compat_stream_side_data(input->stream, AV_PKT_DATA_DISPLAYMATRIX));
    input->stored = input->upright = layout_in_format(
        layout, pixel_format_for_carving(layout.format, input->orientation.transpose));
    AVRational aspect = aperture.pixel_aspect;
    if (input->orientation.transpose) {
        FFSWAP(int, input->upright.width, input->upright.height);
        aspect = aspect.num ? av_inv_q(aspect) : aspect;
    }
    input->upright.pixel_aspect = aspect;
    input->is_lossless = is_lossless(input);
}

/* The demuxer keeps the document type to itself; it is in the first few bytes. */
static bool declares_webm(const struct source *source)
{
    for (size_t i = 0; i + 4 <= FFMIN(source->head_size, 64); i++)
        if (!memcmp(source->head + i, "webm", 4))
            return true;
    return false;
}

static enum format_id own_format(const struct video_input *input)
{
    if (input->animation)
        return input->source->kind;
    if (video_input_is_demuxed_by(input, "yuv4mpegpipe"))
        return FORMAT_Y4M;
    if (video_input_is_demuxed_by(input, "nut"))
        return FORMAT_NUT;
    if (video_input_is_demuxed_by(input, "matroska"))
        return declares_webm(input->source) ? FORMAT_WEBM : FORMAT_MKV;
    if (video_input_is_demuxed_by(input, "mov") &&
        (has_brand(input, "qt  ") ||
         !av_dict_get(input->container->metadata, "major_brand", NULL, 0)))
        return FORMAT_MOV;
    return FORMAT_MP4;
}

int video_input_alloc(struct video_input **out, struct source *source)
{
    ffmpeg_silence();
    struct video_input *input = *out = calloc(1, sizeof *input);
    if (!input || !(input->packet = av_packet_alloc()))
        return fail_no_memory(source->reporter);
    input->reporter = source->reporter;
    input->source = source;
    return 0;
}

int video_input_describe(struct video_input *input)
{
    struct source *source = input->source;
    if (choose_stream(input))
        return -1;
    prefer_decoder_with_alpha(input);
    if (has_brand(input, "avis"))
        alpha_track_find(input);
    describe_picture(input);
    if (timing_describe(input) || crop_resolve(&source->crop, &source->rules, input->upright.width,
                                               input->upright.height, input->reporter))
        return -1;
    input->cropped = input->upright;
    input->cropped.width = source->crop.kept.width;
    input->cropped.height = source->crop.kept.height;
    return 0;
}

int video_input_open(struct video_input **out, struct source *source)
{
    if (video_input_alloc(out, source))
        return -1;
    struct video_input *input = *out;
    const enum format_id kind = source->kind;
    const int status = kind == FORMAT_GIF || kind == FORMAT_PNG || kind == FORMAT_WEBP
                           ? animation_open(&input->animation, &input->container, source)
                           : demuxer_open(&input->demuxer, &input->container, source);
    return status ? -1 : video_input_describe(input);
}

struct media_info video_input_info(const struct video_input *input)
{
    const AVRational declared = input->cropped.pixel_aspect;
    const AVRational aspect = declared.num ? declared : (AVRational){1, 1};
    return (struct media_info){
        .width = input->cropped.width,
        .height = input->cropped.height,
        .aspect_num = aspect.num,
        .aspect_den = aspect.den,
        .video = true,
        .frames = input->frame_estimate,
        .duration_us = input->duration_us,
        .whole_frames = input->whole_frame_estimate,
        .whole_duration_us = input->whole_duration_us,
        .field_us = coding_has_fields(&input->coding)
                        ? av_rescale_q(1, av_inv_q(input->stored_rate), AV_TIME_BASE_Q) / 2
                        : 0,
        .format = format_by_id(own_format(input)),
    };
}

void video_input_close(struct video_input *input)
{
    if (!input)
        return;
    mask_video_close(input->mask);
    packet_feed_close(&input->feed);
    animation_close(input->animation);
    avformat_close_input(&input->container);
    demuxer_close(&input->demuxer);
    blob_clear(&input->coding.icc);
    av_packet_free(&input->packet);
    av_free(input->tallies);
    free(input);
}
