#include "media/modules/ffmpeg/output/muxer.h"

#include <libavutil/avstring.h>

#include "media/modules/ffmpeg/output/tags.h"
#include "media/modules/ffmpeg/packet_list.h"

/* Trimming cuts sound and subtitles to an excerpt. A packet's times count from its start, in the
 * time base of `stream`. The trim functions return false if nothing of the packet is left. */

/* Uncompressed sound can be cut at any sample. For other streams this is 0. */
static int bytes_per_instant(const AVCodecParameters *coded)
{
    const char *name = avcodec_get_name(coded->codec_id);
    if (!av_strstart(name, "pcm_", NULL) || strstr(name, "planar") || coded->sample_rate <= 0)
        return 0;
    return av_get_exact_bits_per_sample(coded->codec_id) / 8 * coded->ch_layout.nb_channels;
}

/* The size of the packet's first `ticks` of sound. */
static int pcm_bytes(const AVPacket *packet, const AVStream *stream, int64_t ticks)
{
    const int unit = bytes_per_instant(stream->codecpar);
    const int64_t samples =
        av_rescale_q(ticks, stream->time_base, (AVRational){1, stream->codecpar->sample_rate});
    return unit > 0 ? (int)av_clip64(samples, 0, packet->size / unit) * unit : 0;
}

/* With `keeps_lead_in`, for a container that can hide it, a little sound before zero is kept: a
 * decoder needs it to give the first samples. */
static bool trim_sound_start(AVPacket *packet, const AVStream *stream, bool keeps_lead_in)
{
    if (packet->pts == AV_NOPTS_VALUE || packet->pts >= 0)
        return true;
    if (bytes_per_instant(stream->codecpar) <= 0) {
        const int64_t end = av_sat_add64(packet->pts, packet->duration);
        return keeps_lead_in && av_sat_add64(end, packet->duration) > 0;
    }
    const int cut = pcm_bytes(packet, stream, -packet->pts);
    packet->data += cut;
    packet->size -= cut;
    packet->duration = FFMAX(av_sat_add64(packet->duration, packet->pts), 0);
    packet->pts = packet->dts = 0;
    return packet->size > 0;
}

static bool trim_end(AVPacket *packet, const AVStream *stream, int64_t end)
{
    const int64_t room = av_sat_sub64(end, packet->pts);
    if (end == INT64_MAX || (room > 0 && packet->duration <= room))
        return true;
    packet->duration = room;
    if (bytes_per_instant(stream->codecpar) > 0)
        packet->size = pcm_bytes(packet, stream, room);
    return room > 0 && packet->size > 0;
}

/* Whether a first packet lies further before zero than an encoder's delay puts it. Then the input
 * was cut without encoding, and an edit list hides sound that could be heard. */
static bool starts_hidden(const AVPacket *packet, const AVStream *stream)
{
    const AVCodecParameters *coded = stream->codecpar;
    const int delay =
        bytes_per_instant(coded) > 0 ? 0 : FFMAX(MAX_DELAY_SAMPLES, coded->initial_padding);
    return packet->pts != AV_NOPTS_VALUE &&
           packet->pts < -av_rescale_q_rnd(delay, (AVRational){1, coded->sample_rate},
                                           stream->time_base, AV_ROUND_UP);
}

static int check_write(const struct muxer *muxer, int status)
{
    struct reporter *reporter = muxer->destination->reporter;
    if (status == AVERROR(ENOMEM))
        return fail_no_memory(reporter);
    return status < 0 ? fail_output(reporter, "cannot write: %s", av_err2str(status)) : 0;
}

/* output_file_write() has reported the true cause, so FFmpeg only needs to see some error. */
static int write_to_stream(void *file, compat_written_bytes bytes, int size)
{
    return output_file_write(file, bytes, (size_t)size) ? AVERROR(EIO) : size;
}

/* Returns 0 or an AVERROR. */
static int open_output(AVFormatContext *context, struct output_file *file)
{
    enum { BUFFER_SIZE = 64 * 1024 };
    /* A file is opened by name, because moving an MP4's index to the front opens it again. */
    if (!output_file_is_stream(file)) {
        av_free(context->url);
        if (!(context->url = av_asprintf("file:%s", output_file_temporary_path(file))))
            return AVERROR(ENOMEM);
        return avio_open(&context->pb, context->url, AVIO_FLAG_WRITE);
    }
    uint8_t *buffer = av_malloc(BUFFER_SIZE);
    if (buffer)
        context->pb = avio_alloc_context(buffer, BUFFER_SIZE, 1, file, NULL, write_to_stream, NULL);
    if (!context->pb) {
        av_free(buffer);
        return AVERROR(ENOMEM);
    }
    context->flags |= AVFMT_FLAG_CUSTOM_IO;
    return 0;
}

static int close_output(AVFormatContext *context)
{
    if (!(context->flags & AVFMT_FLAG_CUSTOM_IO))
        return avio_closep(&context->pb);
    if (context->pb)
        av_freep(&context->pb->buffer);
    avio_context_free(&context->pb);
    return 0;
}

/* Returns 0 or an AVERROR. */
static int prepare_mp4(struct muxer *muxer)
{
    AVFormatContext *context = muxer->context;
    const AVDictionaryEntry *xmp = av_dict_get(context->metadata, "xmp", NULL, 0);
    if (xmp && !(muxer->xmp = av_strdup(xmp->value)))
        return AVERROR(ENOMEM);
    av_dict_set(&context->metadata, "xmp", NULL, 0);
    /* The index waits for the first fragment, so that it can hold edit lists and describe AC-3. */
    const char *flags = output_file_is_stream(muxer->destination->file)
                            ? "+frag_keyframe+empty_moov+delay_moov+default_base_moof"
                            : "+faststart";
    const int status = av_opt_set(context->priv_data, "movflags", flags, 0);
    if (status < 0 || !tags_need_own_names(context))
        return status;
    return av_opt_set(context->priv_data, "movflags", "+use_metadata_tags", 0);
}

int muxer_write_header(struct muxer *muxer)
{
    AVFormatContext *context = muxer->context;
    if (video_metadata_tag(context, muxer->destination, muxer->input, muxer->edit))
        return -1;
    context->flags |= AVFMT_FLAG_BITEXACT; /* no random IDs, so output is reproducible */
    if (muxer->container->raw) /* depths above 8 are an extension of y4m, though a common one */
        context->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;
    if ((is_mp4_family(muxer->destination) && check_write(muxer, prepare_mp4(muxer))) ||
        check_write(muxer, open_output(context, muxer->destination->file)) ||
        check_write(muxer, avformat_write_header(context, NULL)))
        return -1;

    /* Only now are the streams' time bases settled. */
    for (int i = 0; i < muxer->track_count; i++) {
        for (struct track *track = &muxer->tracks[i]; track && track->takes_packets;
             track = track->next) {
            track->timeline = timeline_start(track->stream->time_base, 1);
            track->limit = video_input_limit(muxer->input, track->stream->time_base);
        }
    }
    return 0;
}

bool muxer_carries(const struct muxer *muxer, int stream_index)
{
    return stream_index < muxer->track_count && muxer->tracks[stream_index].takes_packets;
}

/* FFmpeg stops waiting for a stream that is ten seconds behind, as it must for subtitles. But an
 * encoder that buffers fifty slides is minutes behind the audio, and players would find no video.
 * So the limit grows with the video's lag, as far as memory allows. */
static void wait_for_picture(struct muxer *muxer, const struct track *track, const AVPacket *packet)
{
    enum { USUAL_WAIT_US = 10 * AV_TIME_BASE, MAX_WAITING_BYTES = 128 << 20 };
    const int64_t time_us =
        av_rescale_q(FFMAX(packet->dts, 0), track->stream->time_base, AV_TIME_BASE_Q);
    if (track == muxer->video) {
        muxer->picture_us = time_us;
    } else {
        muxer->side_us = FFMAX(muxer->side_us, time_us);
        muxer->side_bytes += packet_footprint(packet);
    }
    const int64_t affordable_us =
        av_rescale(muxer->side_us, MAX_WAITING_BYTES, FFMAX(muxer->side_bytes, MAX_WAITING_BYTES));
    muxer->context->max_interleave_delta =
        av_sat_add64(USUAL_WAIT_US,
                     av_clip64(av_sat_sub64(muxer->side_us, muxer->picture_us), 0, affordable_us));
}

static int write_packet(struct muxer *muxer, const struct track *track, AVPacket *packet)
{
    wait_for_picture(muxer, track, packet);
    packet->stream_index = track->stream->index;
    packet->time_base = track->stream->time_base;
    packet->pos = -1;
    return check_write(muxer, av_interleaved_write_frame(muxer->context, packet));
}

int muxer_write_video(struct muxer *muxer, AVPacket *packet)
{
    av_packet_rescale_ts(packet, muxer->video->source_time_base, muxer->video->stream->time_base);
    return write_packet(muxer, muxer->video, packet);
}

static int write_audio(struct muxer *muxer, struct track *track, AVPacket *packet,
                       AVRational time_base)
{
    av_packet_rescale_ts(packet, time_base, track->stream->time_base);
    const bool keeps_lead_in = muxer->container->hides_lead_in;
    if (!track->has_begun)
        track->is_cut = muxer->input->excerpt.is_part ||
                        (!keeps_lead_in && starts_hidden(packet, track->stream));
    track->has_begun = true;
    if (track->is_cut && !trim_sound_start(packet, track->stream, keeps_lead_in))
        return 0;
    const struct interval stamped = {packet->pts, packet->duration};
    packet->pts = packet->dts = timeline_place(&track->timeline, stamped).start;
    return trim_end(packet, track->stream, track->limit) ? write_packet(muxer, track, packet) : 0;
}

/* For the track and those that follow it. NULL drains their converters. */
static int convert_audio(struct muxer *muxer, struct track *track, const AVPacket *packet)
{
    AVPacket *converted = muxer->converted;
    int status = AVERROR(EAGAIN);
    for (; track && (status == AVERROR(EAGAIN) || status == AVERROR_EOF); track = track->next) {
        status = audio_converter_send(&track->audio_converter, packet);
        while (status >= 0 &&
               (status = audio_converter_receive(&track->audio_converter, converted)) >= 0)
            if (write_audio(muxer, track, converted, track->audio_converter.encoder->time_base))
                return -1;
    }
    if (status == AVERROR(EAGAIN) || status == AVERROR_EOF)
        return 0;
    if (status == AVERROR(ENOMEM))
        return fail_no_memory(muxer->destination->reporter);
    return fail_input(muxer->destination->reporter, "cannot convert its sound: %s",
                      av_err2str(status));
}

/* Subtitles may overlap and start together, but never out of order nor before zero. */
static int write_subtitle(struct muxer *muxer, struct track *track, AVPacket *packet)
{
    if (track->subtitle_converter.codec) {
        const int status = subtitle_converter_convert(&track->subtitle_converter, packet);
        if (status == AVERROR(ENOMEM))
            return fail_no_memory(muxer->destination->reporter);
        muxer->lost_subtitles += status < 0;
        if (!packet->size)
            return 0;
    }
    av_packet_rescale_ts(packet, track->source_time_base, track->stream->time_base);
    if (packet->duration > INT_MAX) /* which means "until the next", and which MP4 refuses */
        packet->duration = 0;
    if (packet->pts == AV_NOPTS_VALUE)
        packet->pts = track->latest_start;
    if (packet->pts < 0 && packet->duration > 0 && (packet->duration += packet->pts) <= 0)
        return 0;
    packet->pts = packet->dts = track->latest_start = FFMAX(packet->pts, track->latest_start);
    return trim_end(packet, track->stream, track->limit) ? write_packet(muxer, track, packet) : 0;
}

int muxer_write_side(struct muxer *muxer, AVPacket *packet)
{
    struct track *track = &muxer->tracks[packet->stream_index];
    if (track->stream->disposition & AV_DISPOSITION_ATTACHED_PIC) {
        packet = track->cover ? track->cover : packet;
        packet->pts = packet->dts = packet->duration = 0;
        return write_packet(muxer, track, packet);
    }
    if (track->is_unjudged)
        cue_tally_add(&track->tally, track->source_codec, packet->data, (size_t)packet->size);
    if (cue_tally_is_telemetry(track->tally)) {
        muxer->private_subtitles++;
        return 0;
    }
    packet->pts = timeline_shift(packet->pts, track->origin);
    packet->dts = timeline_shift(packet->dts, track->origin);
    if (track->audio_converter.encoder)
        return convert_audio(muxer, track, packet);
    /* Of what an edit list hides, only the part before zero is needed: it primes the decoder. */
    if (packet->flags & AV_PKT_FLAG_DISCARD && packet->pts >= 0)
        return 0;
    if (track->stream->codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE)
        return write_subtitle(muxer, track, packet);
    return write_audio(muxer, track, packet, track->source_time_base);
}

/* Appends the XMP box, which FFmpeg reads but does not write. Returns 0 or an AVERROR. */
static int append_xmp(AVIOContext *file, const char *packet)
{
    static const uint8_t type[] =
        "uuid\xbe\x7a\xcf\xcb\x97\xa9\x42\xe8\x9c\x71\x99\x94\x91\xe3\xaf\xac";
    const int size = (int)strlen(packet);
    const int64_t end = file->seekable ? avio_seek(file, avio_size(file), SEEK_SET) : 0;
    if (end < 0)
        return (int)end;
    avio_wb32(file, 4 + sizeof type - 1 + (unsigned)size);
    avio_write(file, type, sizeof type - 1);
    avio_write(file, (const uint8_t *)packet, size);
    avio_flush(file);
    return file->error;
}

int muxer_finish(struct muxer *muxer)
{
    for (struct track *track = muxer->tracks; track < muxer->tracks + muxer->track_count; track++)
        if (track->audio_converter.encoder && convert_audio(muxer, track, NULL))
            return -1;
    if (muxer->lost_subtitles)
        reporter_log(muxer->destination->reporter, SC_LOG_WARNING,
                     "subtitles that could not be converted: %" PRId64, muxer->lost_subtitles);
    if (muxer->private_subtitles)
        reporter_log(muxer->destination->reporter, SC_LOG_INFO,
                     "subtitles left out as private (see --keep-private): %" PRId64,
                     muxer->private_subtitles);
    if (check_write(muxer, av_write_trailer(muxer->context)) ||
        (muxer->xmp && check_write(muxer, append_xmp(muxer->context->pb, muxer->xmp))))
        return -1;
    return check_write(muxer, close_output(muxer->context));
}

void muxer_close(struct muxer *muxer)
{
    for (int i = 0; i < muxer->track_count; i++) {
        for (struct track *further; (further = muxer->tracks[i].next); av_free(further)) {
            muxer->tracks[i].next = further->next;
            audio_converter_close(&further->audio_converter);
        }
        audio_converter_close(&muxer->tracks[i].audio_converter);
        subtitle_converter_close(&muxer->tracks[i].subtitle_converter);
        av_packet_free(&muxer->tracks[i].cover);
    }
    av_freep(&muxer->tracks);
    av_freep(&muxer->xmp);
    av_packet_free(&muxer->converted);
    if (muxer->context)
        close_output(muxer->context);
    avformat_free_context(muxer->context);
}
