#include "media/video/input.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <libavutil/avstring.h>

#include "media/format.h"
#include "media/video/ffmpeg_log.h"

enum { IO_BUFFER_SIZE = 64 * 1024, MAX_BELIEVABLE_FRAME_RATE = 480 };

/* Only containers that hold their own data: playlists would open other files and the network. */
static const char video_containers[] = "mov,matroska,avi,mpegts,mpeg,flv,ogg,asf,nut,yuv4mpegpipe,"
                                       "ivf,mxf,dv,rm,wtv,h264,hevc,m4v,mpegvideo,obu,av1";
static const char sound_containers[] = "wav,w64,mp3,flac,aac,ac3,eac3,aiff,caf,au,amr,wv";

#define NOT_MEDIA "is not a photo or video in a supported format"
#define NO_PICTURE "has no video, only sound or data"

static int read_bytes(void *opaque, uint8_t *bytes, int size)
{
    const struct video_input *input = opaque;
    ssize_t count;
    do
        count = read(input->source->fd, bytes, (size_t)size);
    while (count < 0 && errno == EINTR);
    return count > 0 ? (int)count : count ? AVERROR(errno) : AVERROR_EOF;
}

static int64_t seek_bytes(void *opaque, int64_t offset, int whence)
{
    const struct video_input *input = opaque;
    if (whence & AVSEEK_SIZE) {
        struct stat status;
        return fstat(input->source->fd, &status) ? AVERROR(errno) : status.st_size;
    }
    const off_t position = lseek(input->source->fd, offset, whence & ~AVSEEK_FORCE);
    return position < 0 ? AVERROR(errno) : position;
}

static int refuse_to_open(AVFormatContext *container, AVIOContext **io, const char *url, int flags,
                          AVDictionary **options)
{
    (void)container, (void)io, (void)url, (void)flags, (void)options;
    return AVERROR(EPERM);
}

/* FFmpeg never learns the file's name, so only content counts and no name is special. */
static int open_container(struct video_input *input)
{
    if (!(input->container = avformat_alloc_context()))
        return fail_no_memory(input->reporter);
    uint8_t *buffer = av_malloc(IO_BUFFER_SIZE);
    if (buffer)
        input->io =
            avio_alloc_context(buffer, IO_BUFFER_SIZE, 0, input, read_bytes, NULL, seek_bytes);
    if (!input->io) {
        av_free(buffer);
        return fail_no_memory(input->reporter);
    }

    const AVInputFormat *format = NULL;
    if (av_probe_input_buffer2(input->io, &format, "", NULL, 0, 0) < 0)
        return fail_input(input->reporter, NOT_MEDIA);
    if (av_match_list(format->name, sound_containers, ',') > 0)
        return fail_input(input->reporter, NO_PICTURE);
    if (av_match_list(format->name, video_containers, ',') <= 0)
        return fail_input(input->reporter, NOT_MEDIA);

    input->container->pb = input->io;
    input->container->io_open = refuse_to_open;
    /* The usual 5 s miss a picture that comes later than the sound. The limit in bytes stays. */
    input->container->max_analyze_duration = 60 * (int64_t)AV_TIME_BASE;
    int status = avformat_open_input(&input->container, "", format, NULL);
    if (status >= 0)
        status = avformat_find_stream_info(input->container, NULL);
    if (status < 0)
        return fail_input(input->reporter, "is damaged or cut short: %s", av_err2str(status));
    return 0;
}

static bool is_moving_picture(const AVStream *stream)
{
    return stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
           !(stream->disposition & AV_DISPOSITION_ATTACHED_PIC);
}

static int choose_stream(struct video_input *input)
{
    AVFormatContext *container = input->container;
    const int best = av_find_best_stream(container, AVMEDIA_TYPE_VIDEO, -1, -1, NULL, 0);
    if (best >= 0 && is_moving_picture(container->streams[best]))
        input->stream = container->streams[best];
    for (unsigned i = 0; !input->stream && i < container->nb_streams; i++)
        if (is_moving_picture(container->streams[i]))
            input->stream = container->streams[i];
    if (!input->stream)
        return fail_input(input->reporter, NO_PICTURE);

    const AVCodecParameters *coded = input->stream->codecpar;
    if (!(input->codec = avcodec_find_decoder(coded->codec_id)))
        return fail_input(input->reporter, "no decoder for its video (%s)",
                          avcodec_get_name(coded->codec_id));
    if (coded->width <= 0 || coded->height <= 0 || !av_pix_fmt_desc_get(coded->format))
        return fail_input(input->reporter, "is damaged or cut short: no frame can be decoded");
    input->coding = (struct video_coding){
        .codec = coded->codec_id,
        .profile = coded->profile,
        .format = coded->format,
        .range = coded->color_range,
        .matrix = coded->color_space,
        .primaries = coded->color_primaries,
        .transfer = coded->color_trc,
        .chroma_location = coded->chroma_location,
    };
    return 0;
}

/* A demuxer takes the end of the file for the end of the video, but its index knows better. */
static int check_length(const struct video_input *input)
{
    const int entries = avformat_index_get_entries_count(input->stream);
    const AVIndexEntry *last =
        entries ? avformat_index_get_entry(input->stream, entries - 1) : NULL;
    if (last && av_match_name("mov", input->container->iformat->name) &&
        last->pos > avio_size(input->io) - last->size)
        return fail_input(input->reporter, "is cut short");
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

/* The matrix shows the stored point (x, y) at (m[0] x + m[3] y, m[1] x + m[4] y). */
static struct orientation orientation_from_matrix(const int32_t *m)
{
    if (!m)
        return (struct orientation){0};
    if (llabs(m[1]) > llabs(m[0]))
        return (struct orientation){.transpose = true, .mirror_x = m[3] < 0, .mirror_y = m[1] < 0};
    return (struct orientation){.mirror_x = m[0] < 0, .mirror_y = m[4] < 0};
}

static void describe_picture(struct video_input *input)
{
    const AVCodecParameters *coded = input->stream->codecpar;
    const struct frame_layout layout = layout_from_tags(
        coded->width, coded->height, input->coding.format, coded->color_range, coded->color_space);
    input->coding.format = layout.format;
    input->orientation = orientation_from_matrix(compat_display_matrix(input->stream));
    input->stored = input->upright = layout_in_format(
        layout, pixel_format_for_carving(layout.format, input->orientation.transpose));
    input->pixel_aspect = av_guess_sample_aspect_ratio(input->container, input->stream, NULL);
    if (input->orientation.transpose) {
        FFSWAP(int, input->upright.width, input->upright.height);
        if (input->pixel_aspect.num)
            input->pixel_aspect = av_inv_q(input->pixel_aspect);
    }
}

static bool is_believable_rate(AVRational rate)
{
    return rate.num > 0 && rate.den > 0 && av_q2d(rate) <= MAX_BELIEVABLE_FRAME_RATE;
}

static void find_origin(struct video_input *input)
{
    input->origin_time_base = input->time_base;
    bool found = false;
    for (unsigned i = 0; i < input->container->nb_streams; i++) {
        const AVStream *stream = input->container->streams[i];
        if (stream->start_time == AV_NOPTS_VALUE ||
            (stream != input->stream && stream->codecpar->codec_type != AVMEDIA_TYPE_AUDIO))
            continue;
        if (!found || av_compare_ts(stream->start_time, stream->time_base, input->origin,
                                    input->origin_time_base) < 0) {
            input->origin = stream->start_time;
            input->origin_time_base = stream->time_base;
            found = true;
        }
    }
}

static void describe_timing(struct video_input *input)
{
    AVStream *stream = input->stream;
    const AVRational guessed = av_guess_frame_rate(input->container, stream, NULL);
    input->time_base = stream->time_base;
    input->frame_rate = is_believable_rate(guessed)                  ? guessed
                        : is_believable_rate(stream->avg_frame_rate) ? stream->avg_frame_rate
                                                                     : (AVRational){30, 1};
    input->duration_us = stream->duration > 0
                             ? av_rescale_q(stream->duration, stream->time_base, AV_TIME_BASE_Q)
                             : input->container->duration;
    input->duration_us = FFMAX(input->duration_us, 0);
    input->frame_estimate = stream->nb_frames > 0 ? stream->nb_frames
                                                  : av_rescale_q(input->duration_us, AV_TIME_BASE_Q,
                                                                 av_inv_q(input->frame_rate));
    find_origin(input);
}

static enum format_id own_format(const struct video_input *input)
{
    const char *demuxer = input->container->iformat->name;
    if (av_match_name("yuv4mpegpipe", demuxer))
        return FORMAT_Y4M;
    if (av_match_name("mov", demuxer)) {
        const AVDictionaryEntry *brand =
            av_dict_get(input->container->metadata, "major_brand", NULL, 0);
        return !brand || !strcmp(brand->value, "qt  ") ? FORMAT_MOV : FORMAT_MP4;
    }
    if (av_match_name("matroska", demuxer)) {
        /* The demuxer keeps the document type to itself; it is in the first few bytes. */
        char head[64];
        const ssize_t size = pread(input->source->fd, head, sizeof head, 0);
        for (ssize_t i = 0; i + 4 <= size; i++)
            if (!memcmp(head + i, "webm", 4))
                return FORMAT_WEBM;
        return FORMAT_MKV;
    }
    return FORMAT_MP4;
}

int video_input_open(struct video_input **out, struct source *source, struct media_info *info)
{
    struct reporter *reporter = source->reporter;
    ffmpeg_silence();

    struct video_input *input = *out = calloc(1, sizeof *input);
    if (!input)
        return fail_no_memory(reporter);
    input->reporter = reporter;
    input->source = source;
    if (open_container(input) || choose_stream(input) || check_length(input))
        return -1;
    prefer_decoder_with_alpha(input);
    describe_picture(input);
    describe_timing(input);

    const AVRational aspect = input->pixel_aspect.num ? input->pixel_aspect : (AVRational){1, 1};
    *info = (struct media_info){
        .width = input->upright.width,
        .height = input->upright.height,
        .aspect_num = aspect.num,
        .aspect_den = aspect.den,
        .video = true,
        .frames = input->frame_estimate,
        .format = format_by_id(own_format(input)),
    };
    return 0;
}

/* Matroska ends without complaint wherever the file does, but its header has the full length.
 * The slack is for last packets that do not say how long they are. */
static void warn_if_cut_short(const struct video_input *input)
{
    const int64_t promised_us = input->container->duration, slack_us = AV_TIME_BASE;
    if (av_match_name("matroska", input->container->iformat->name) &&
        input->container->duration_estimation_method == AVFMT_DURATION_FROM_STREAM &&
        av_sat_add64(input->read_until_us, slack_us) < promised_us)
        reporter_log(input->reporter, SC_LOG_WARNING, "is cut short: it ends at %.1f s of %.1f",
                     (double)input->read_until_us / AV_TIME_BASE,
                     (double)promised_us / AV_TIME_BASE);
}

int video_input_read(struct video_input *input, AVPacket *packet)
{
    const int status = av_read_frame(input->container, packet);
    if (status == AVERROR_EOF) {
        warn_if_cut_short(input);
        return 0;
    }
    if (status < 0)
        return fail_input(input->reporter, "cannot read: %s", av_err2str(status));
    if (packet->pts != AV_NOPTS_VALUE) {
        const AVRational time_base = input->container->streams[packet->stream_index]->time_base;
        const int64_t end_us =
            av_rescale_q(av_sat_add64(packet->pts, packet->duration), time_base, AV_TIME_BASE_Q);
        input->read_until_us = FFMAX(input->read_until_us, end_us);
    }
    return 1;
}

void video_input_close(struct video_input *input)
{
    avformat_close_input(&input->container);
    if (input->io)
        av_freep(&input->io->buffer);
    avio_context_free(&input->io);
    free(input);
}
