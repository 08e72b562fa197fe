#include "media/video/muxer.h"

#include <libavutil/avstring.h>

#include "media/video/audio_converter.h"
#include "media/video/container.h"
#include "media/video/timeline.h"

struct track {
    AVStream *stream; /* of the output; NULL when the input's stream is left out */
    AVRational source_time_base;
    int64_t origin;
    struct timeline timeline;          /* of decoding times, in the output's time base */
    struct audio_converter *converter; /* NULL when packets are copied */
};

static int check_write(const struct muxer *muxer, int status)
{
    return status < 0
               ? fail_output(muxer->destination->reporter, "cannot write: %s", av_err2str(status))
               : 0;
}

static int copy_parameters(AVStream *target, const AVStream *source)
{
    const int status = avcodec_parameters_copy(target->codecpar, source->codecpar);
    target->codecpar->codec_tag = 0; /* each container has its own */
    target->time_base = source->time_base;
    return status;
}

/* avformat_query_codec() says yes to some streams that the muxer then refuses, such as Opus in
 * MOV, so a header is written to memory to be sure. */
static bool accepts_copy(const AVOutputFormat *format, const AVStream *source)
{
    if (!avformat_query_codec(format, source->codecpar->codec_id, FF_COMPLIANCE_NORMAL))
        return false;
    /* FFmpeg would put Vorbis in an MP4, but few other players would find it there. */
    if (source->codecpar->codec_id == AV_CODEC_ID_VORBIS && av_match_name(format->name, "mp4,mov"))
        return false;
    AVFormatContext *trial = NULL;
    if (avformat_alloc_output_context2(&trial, format, NULL, NULL) < 0)
        return false;
    AVStream *stream = avformat_new_stream(trial, NULL);
    const bool accepted = stream && copy_parameters(stream, source) >= 0 &&
                          avio_open_dyn_buf(&trial->pb) >= 0 &&
                          avformat_write_header(trial, NULL) >= 0;
    AVIOContext *memory = trial->pb;
    avformat_free_context(trial);
    if (memory) {
        uint8_t *bytes;
        avio_close_dyn_buf(memory, &bytes);
        av_free(bytes);
    }
    return accepted;
}

/* Not all tags: those on the encoder, bit rate or duration would be stale. */
static int add_stream(struct muxer *muxer, struct track *track, const AVStream *source)
{
    static const char *const lasting_tags[] = {"language", "title"};
    if (!(track->stream = avformat_new_stream(muxer->context, NULL)))
        return fail_no_memory(muxer->destination->reporter);
    track->stream->disposition = source->disposition;
    for (size_t i = 0; i < FF_ARRAY_ELEMS(lasting_tags); i++) {
        const AVDictionaryEntry *tag = av_dict_get(source->metadata, lasting_tags[i], NULL, 0);
        if (tag && av_dict_set(&track->stream->metadata, lasting_tags[i], tag->value, 0) < 0)
            return fail_no_memory(muxer->destination->reporter);
    }
    return 0;
}

static int add_video(struct muxer *muxer, const AVStream *source, const AVCodecContext *encoder)
{
    struct track *track = &muxer->tracks[source->index];
    if (add_stream(muxer, track, source))
        return -1;
    AVStream *stream = track->stream;
    if (avcodec_parameters_from_context(stream->codecpar, encoder) < 0)
        return fail_no_memory(muxer->destination->reporter);
    stream->time_base = track->source_time_base = encoder->time_base;
    stream->avg_frame_rate = encoder->framerate;
    stream->sample_aspect_ratio = encoder->sample_aspect_ratio;
    /* Apple's players refuse HEVC under FFmpeg's default tag. */
    if (encoder->codec_id == AV_CODEC_ID_HEVC &&
        av_match_name(muxer->context->oformat->name, "mp4,mov"))
        stream->codecpar->codec_tag = MKTAG('h', 'v', 'c', '1');
    return 0;
}

static int add_audio(struct muxer *muxer, const struct video_input *input, const AVStream *source)
{
    const struct destination *destination = muxer->destination;
    const enum AVCodecID fallback = container_of(destination->format)->fallback_audio;
    const char *codec = avcodec_get_name(source->codecpar->codec_id);
    if (destination->output->no_audio || fallback == AV_CODEC_ID_NONE)
        return 0;
    /* A broadcast may announce a track that has no packets. */
    if (source->codecpar->sample_rate <= 0 || source->codecpar->ch_layout.nb_channels <= 0) {
        reporter_log(destination->reporter, SC_LOG_WARNING, "left out an unreadable %s sound track",
                     codec);
        return 0;
    }

    struct track *track = &muxer->tracks[source->index];
    if (add_stream(muxer, track, source))
        return -1;
    track->source_time_base = source->time_base;
    track->origin = video_input_origin(input, source->time_base);
    if (accepts_copy(muxer->context->oformat, source))
        return copy_parameters(track->stream, source) < 0 ? fail_no_memory(destination->reporter)
                                                          : 0;

    const int status = audio_converter_open(&track->converter, source, fallback, track->stream);
    if (status < 0)
        return fail_input(destination->reporter,
                          "cannot convert its %s sound for %s (try --no-audio): %s", codec,
                          destination->output->format->name, av_err2str(status));
    reporter_log(destination->reporter, SC_LOG_INFO, "%s cannot hold %s sound; converting it to %s",
                 destination->output->format->name, codec, avcodec_get_name(fallback));
    return 0;
}

static int add_side_stream(struct muxer *muxer, const struct video_input *input,
                           const AVStream *source)
{
    const enum AVMediaType type = source->codecpar->codec_type;
    if (type == AVMEDIA_TYPE_AUDIO)
        return add_audio(muxer, input, source);
    /* Nobody misses a phone's sensor data, nor expects more than frames in a raw file. */
    const bool missed = type != AVMEDIA_TYPE_DATA && type != AVMEDIA_TYPE_UNKNOWN &&
                        !container_of(muxer->destination->format)->raw;
    const char *kind = source->disposition & AV_DISPOSITION_ATTACHED_PIC
                           ? "cover art"
                           : av_get_media_type_string(type);
    reporter_log(muxer->destination->reporter, missed ? SC_LOG_WARNING : SC_LOG_INFO,
                 "left out stream %d (%s)", source->index, kind ? kind : "unknown");
    return 0;
}

static int write_header(struct muxer *muxer)
{
    const struct destination *destination = muxer->destination;
    AVFormatContext *context = muxer->context;
    AVDictionary *options = NULL;
    int status =
        av_dict_parse_string(&options, container_of(destination->format)->options, "=", ":", 0);
    if (status >= 0)
        status = avio_open(&context->pb, context->url, AVIO_FLAG_WRITE);
    if (status >= 0)
        status = avformat_write_header(context, &options);
    av_dict_free(&options);

    /* Only now are the streams' time bases settled. */
    for (int i = 0; status >= 0 && i < muxer->track_count; i++)
        if (muxer->tracks[i].stream)
            muxer->tracks[i].timeline = timeline_start(muxer->tracks[i].stream->time_base, 1);
    return check_write(muxer, status);
}

int muxer_open(struct muxer *muxer, const struct destination *destination,
               const struct video_input *input, const AVCodecContext *video_encoder)
{
    const AVFormatContext *source = input->container;
    muxer->destination = destination;
    /* The file is opened by name because moving an MP4's index to the front reopens it. */
    char *url = av_asprintf("file:%s", output_file_temporary_path(destination->file));
    const int status =
        url ? avformat_alloc_output_context2(&muxer->context, NULL,
                                             container_of(destination->format)->muxer, url)
            : AVERROR(ENOMEM);
    av_free(url);
    if (check_write(muxer, status))
        return -1;
    muxer->context->flags |= AVFMT_FLAG_BITEXACT; /* no random identifiers: runs repeat */
    muxer->tracks = av_calloc(source->nb_streams, sizeof *muxer->tracks);
    muxer->converted = av_packet_alloc();
    if (!muxer->tracks || !muxer->converted ||
        av_dict_copy(&muxer->context->metadata, source->metadata, 0) < 0)
        return fail_no_memory(destination->reporter);
    muxer->track_count = (int)source->nb_streams;
    muxer->video_track = input->stream->index;

    if (add_video(muxer, input->stream, video_encoder))
        return -1;
    for (int i = 0; i < muxer->track_count && !destination->is_view; i++)
        if (i != muxer->video_track && add_side_stream(muxer, input, source->streams[i]))
            return -1;
    if (source->nb_chapters && !destination->is_view && !container_of(destination->format)->raw)
        reporter_log(destination->reporter, SC_LOG_WARNING, "left out the chapters");
    return write_header(muxer);
}

bool muxer_carries(const struct muxer *muxer, int stream_index)
{
    return stream_index < muxer->track_count && muxer->tracks[stream_index].stream;
}

static int write_packet(struct muxer *muxer, const struct track *track, AVPacket *packet)
{
    packet->stream_index = track->stream->index;
    packet->time_base = track->stream->time_base;
    packet->pos = -1;
    return check_write(muxer, av_interleaved_write_frame(muxer->context, packet));
}

int muxer_write_video(struct muxer *muxer, AVPacket *packet)
{
    const struct track *track = &muxer->tracks[muxer->video_track];
    av_packet_rescale_ts(packet, track->source_time_base, track->stream->time_base);
    return write_packet(muxer, track, packet);
}

static int write_audio(struct muxer *muxer, struct track *track, AVPacket *packet,
                       AVRational time_base)
{
    av_packet_rescale_ts(packet, time_base, track->stream->time_base);
    const struct span stamped = {packet->pts, packet->duration};
    packet->pts = packet->dts = timeline_place(&track->timeline, stamped).start;
    return write_packet(muxer, track, packet);
}

/* NULL drains the converter. */
static int convert_audio(struct muxer *muxer, struct track *track, const AVPacket *packet)
{
    AVPacket *converted = muxer->converted;
    int status = audio_converter_send(track->converter, packet);
    while (status >= 0 && (status = audio_converter_receive(track->converter, converted)) >= 0)
        if (write_audio(muxer, track, converted, converted->time_base))
            return -1;
    if (status == AVERROR(EAGAIN) || status == AVERROR_EOF)
        return 0;
    return fail_input(muxer->destination->reporter, "cannot convert its sound: %s",
                      av_err2str(status));
}

int muxer_write_side(struct muxer *muxer, AVPacket *packet)
{
    struct track *track = &muxer->tracks[packet->stream_index];
    packet->pts = timeline_shift(packet->pts, track->origin);
    packet->dts = timeline_shift(packet->dts, track->origin);
    if (track->converter)
        return convert_audio(muxer, track, packet);
    /* Of what an edit list hides, only the part before zero is needed: it primes the decoder. */
    if (packet->flags & AV_PKT_FLAG_DISCARD && packet->pts >= 0)
        return 0;
    return write_audio(muxer, track, packet, track->source_time_base);
}

int muxer_finish(struct muxer *muxer)
{
    for (int i = 0; i < muxer->track_count; i++)
        if (muxer->tracks[i].converter && convert_audio(muxer, &muxer->tracks[i], NULL))
            return -1;
    if (check_write(muxer, av_write_trailer(muxer->context)))
        return -1;
    return check_write(muxer, avio_closep(&muxer->context->pb));
}

void muxer_close(struct muxer *muxer)
{
    for (int i = 0; i < muxer->track_count; i++)
        audio_converter_close(muxer->tracks[i].converter);
    av_freep(&muxer->tracks);
    av_packet_free(&muxer->converted);
    if (muxer->context)
        avio_closep(&muxer->context->pb);
    avformat_free_context(muxer->context);
}
