#include "media/modules/ffmpeg/input/alpha_track.h"

#include <libswscale/swscale.h>

#include "media/modules/ffmpeg/scaler.h"

enum { ALPHA_PLANE = 3 };

struct alpha_track {
    const struct video_input *input;
    /* Damage to the file is for the main reading to report. */
    struct reporter reporter;
    struct source source;
    struct demuxer demuxer;
    AVFormatContext *container;
    AVCodecContext *decoder;
    AVPacket *packet;
    struct scaler scaler;
    AVFrame *latest; /* at full range, and of the picture's depth */
    int64_t latest_stamp;
};

/* Finds the format that differs from `like` only in its channel count, or AV_PIX_FMT_NONE. */
static enum AVPixelFormat with_channels(enum AVPixelFormat like, int channels)
{
    const AVPixFmtDescriptor *model = av_pix_fmt_desc_get(like);
    for (const AVPixFmtDescriptor *other = NULL; (other = av_pix_fmt_desc_next(other));) {
        const enum AVPixelFormat format = av_pix_fmt_desc_get_id(other);
        const bool same_colour = other->log2_chroma_w == model->log2_chroma_w &&
                                 other->log2_chroma_h == model->log2_chroma_h &&
                                 !((other->flags ^ model->flags) & AV_PIX_FMT_FLAG_RGB);
        if (other->nb_components == channels && other->comp[0].depth == model->comp[0].depth &&
            (channels == 1 || same_colour) && av_pix_fmt_count_planes(format) == channels &&
            sws_isSupportedOutput(format) && pixel_format_for_carving(format, false) == format)
            return format;
    }
    return AV_PIX_FMT_NONE;
}

void alpha_track_find(struct video_input *input)
{
    const AVCodecParameters *picture = input->stream->codecpar;
    const enum AVPixelFormat with_alpha = with_channels(input->coding.format, 4);
    if (input->source->is_pipe || with_alpha == AV_PIX_FMT_NONE ||
        av_pix_fmt_desc_get(input->coding.format)->nb_components != 3)
        return;
    for (unsigned i = 0; i < input->container->nb_streams && !input->alpha_stream; i++) {
        const AVStream *stream = input->container->streams[i];
        const AVCodecParameters *coded = stream->codecpar;
        const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(coded->format);
        if (coded->codec_type == AVMEDIA_TYPE_VIDEO && format && format->nb_components == 1 &&
            coded->width == picture->width && coded->height == picture->height &&
            stream->nb_frames == input->stream->nb_frames) {
            input->alpha_stream = stream;
            input->coding.format = with_alpha;
        }
    }
}

static int fail_reading(const struct alpha_track *track, int status)
{
    struct reporter *reporter = track->input->reporter;
    if (status == AVERROR(ENOMEM))
        return fail_no_memory(reporter);
    return fail_input(reporter, "cannot read its transparency: %s", av_err2str(status));
}

int alpha_track_open(struct alpha_track **out, const struct video_input *input)
{
    struct alpha_track *track = *out = av_mallocz(sizeof *track);
    if (!track)
        return fail_no_memory(input->reporter);
    track->input = input;
    track->reporter = *input->reporter;
    track->reporter.is_quiet = true;
    track->source = *input->source;
    track->source.reporter = &track->reporter;
    track->source.rules.salvage = true;
    if (demuxer_open(&track->demuxer, &track->container, &track->source))
        return -1;
    if (!(track->packet = av_packet_alloc()))
        return fail_no_memory(input->reporter);
    const int status = ffmpeg_open_decoder(&track->decoder, input->alpha_stream);
    return status < 0 ? fail_reading(track, status) : 0;
}

/* These return 0 or an AVERROR. */
static int decode(struct alpha_track *track, AVFrame *frame)
{
    int status;
    while ((status = avcodec_receive_frame(track->decoder, frame)) == AVERROR(EAGAIN)) {
        const int read = demuxer_read(&track->demuxer, track->container, track->packet);
        if (read < 0)
            return AVERROR(EIO);
        const bool is_ours = track->packet->stream_index == track->input->alpha_stream->index;
        status =
            !read || is_ours ? avcodec_send_packet(track->decoder, read ? track->packet : NULL) : 0;
        av_packet_unref(track->packet);
        if (status < 0)
            break;
    }
    return status;
}

static int advance(struct alpha_track *track)
{
    const struct video_input *input = track->input;
    AVFrame *frame = av_frame_alloc();
    int status = frame ? decode(track, frame) : AVERROR(ENOMEM);
    if (status >= 0 && source_check_size(&track->source, frame->width, frame->height))
        status = AVERROR_INVALIDDATA;
    if (status >= 0) {
        const struct frame_layout from = layout_of_frame(frame);
        const struct frame_layout to = layout_from_tags(input->coded_width, input->coded_height,
                                                        with_channels(input->coding.format, 1),
                                                        AVCOL_RANGE_JPEG, AVCOL_SPC_UNSPECIFIED);
        track->latest_stamp = frame->best_effort_timestamp;
        status = scaler_conform(&track->scaler, &frame, &from, &to);
    }
    if (status >= 0)
        FFSWAP(AVFrame *, track->latest, frame);
    av_frame_free(&frame);
    return status;
}

int alpha_track_attach(struct alpha_track *track, AVFrame *frame)
{
    const struct video_input *input = track->input;
    int status = 0;
    while (status >= 0 &&
           (!track->latest ||
            av_compare_ts(track->latest_stamp, input->alpha_stream->time_base,
                          frame->best_effort_timestamp, input->stream->time_base) < 0))
        status = advance(track);
    /* If the alpha track ends early, as in a truncated file, its last frame is reused. */
    if (status < 0 && (status != AVERROR_EOF || !track->latest))
        return fail_reading(track, status);
    if (frame->width != input->coded_width || frame->height != input->coded_height ||
        av_pix_fmt_count_planes(frame->format) != ALPHA_PLANE ||
        with_channels(frame->format, 4) != input->coding.format)
        return fail_input(input->reporter, "its frames and their transparency do not match");

    int slot = 0;
    while (frame->buf[slot])
        slot++;
    if (!(frame->buf[slot] = av_buffer_ref(av_frame_get_plane_buffer(track->latest, 0))))
        return fail_no_memory(input->reporter);
    frame->data[ALPHA_PLANE] = track->latest->data[0];
    frame->linesize[ALPHA_PLANE] = track->latest->linesize[0];
    frame->format = input->coding.format;
    return 0;
}

void alpha_track_close(struct alpha_track *track)
{
    if (!track)
        return;
    av_frame_free(&track->latest);
    scaler_release(&track->scaler);
    av_packet_free(&track->packet);
    avcodec_free_context(&track->decoder);
    avformat_close_input(&track->container);
    demuxer_close(&track->demuxer);
    av_free(track);
}
