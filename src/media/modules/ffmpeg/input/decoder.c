#include "media/modules/ffmpeg/input/decoder.h"

#include <libavutil/dovi_meta.h>
#include <libavutil/intreadwrite.h>

#include "media/modules/ffmpeg/frame.h"
#include "media/modules/ffmpeg/input/alpha_track.h"

/* Damage fails the job once it exceeds both this count and one packet in four. */
enum { FEW_DAMAGED_FRAMES = 8 };

/* Most decoders drop the frames that an edit list hides, but FFmpeg 5's libdav1d loses the flag. It
 * does pass durations on, so hidden frames are marked with this one. */
enum { HIDDEN_DURATION = INT_MAX };

int decoder_open(struct decoder *decoder, const struct video_input *input, int threads)
{
    decoder->input = input;
    decoder->timeline = timeline_start(
        input->time_base, av_rescale_q(1, av_inv_q(input->frame_rate), input->time_base));

    AVCodecContext *context = decoder->context = avcodec_alloc_context3(input->codec);
    if (!context || avcodec_parameters_to_context(context, input->stream->codecpar) < 0)
        return fail_no_memory(input->reporter);
    context->pkt_timebase = input->time_base;
    context->thread_count = threads;
    context->max_pixels = decoder_pixel_limit(input->source);
    frame_pool_attach(&decoder->pool, context);
    const int status = avcodec_open2(context, input->codec, NULL);
    if (status == AVERROR(ENOMEM))
        return fail_no_memory(input->reporter);
    if (status < 0)
        return fail_input(input->reporter, "cannot start the %s decoder: %s", input->codec->name,
                          av_err2str(status));
    return input->alpha_stream ? alpha_track_open(&decoder->alpha, input) : 0;
}

/* A few bad packets are ordinary in a capture, so only a lack of memory ends the job. */
static int tolerate_damage(struct decoder *decoder, int status)
{
    if (status == AVERROR(ENOMEM))
        return fail_no_memory(decoder->input->reporter);
    /* What comes before the first key frame is not expected to decode. */
    decoder->damaged += decoder->frames || !decoder->starts_between_keys;
    return 0;
}

static bool is_upper_layer(const uint8_t nal_header[2])
{
    enum { FIRST_NON_PICTURE_TYPE = 32 };
    return nal_header[0] >> 1 < FIRST_NON_PICTURE_TYPE && AV_RB16(nal_header) >> 3 & 0x3f;
}

/* NAL units have length prefixes if there is a configuration record, and otherwise start codes. */
static bool has_upper_hevc_layer(const AVCodecContext *context, const AVPacket *packet)
{
    enum { LENGTH_SIZE_AT = 21 };
    const uint8_t *bytes = packet->data;
    if (context->extradata_size <= LENGTH_SIZE_AT || AV_RB24(context->extradata) <= 1) {
        for (int at = 0; at + 5 <= packet->size; at++)
            if (AV_RB24(bytes + at) == 1 && is_upper_layer(bytes + at + 3))
                return true;
        return false;
    }
    const int prefix = (context->extradata[LENGTH_SIZE_AT] & 3) + 1;
    for (int64_t at = 0; at + prefix + 2 <= packet->size;) {
        if (is_upper_layer(bytes + at + prefix))
            return true;
        at += prefix + (int64_t)(AV_RB32(bytes + at) >> (32 - 8 * prefix)); /* packets are padded */
    }
    return false;
}

/* Names any part of a packet that decoders skip silently, or returns NULL. */
static const char *undecoded_part(const struct decoder *decoder, const AVPacket *packet)
{
    enum { ALPHA_ADDITION = 1 };
    const enum AVCodecID codec = decoder->context->codec_id;
    if (pixel_format_has_alpha(decoder->input->stored.format))
        return NULL;
    size_t size = 0;
    const uint8_t *addition =
        av_packet_get_side_data(packet, AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL, &size);
    if (size > sizeof(uint64_t) && AV_RB64(addition) == ALPHA_ADDITION)
        return "transparency";
    return codec == AV_CODEC_ID_HEVC && has_upper_hevc_layer(decoder->context, packet)
               ? "second layer, which holds transparency or the other eye's view"
               : NULL;
}

/* In the input's time base, since the decoder passes it on as it is. */
static int64_t duration_to_decode(const struct video_input *input, const AVPacket *packet)
{
    if (packet->flags & AV_PKT_FLAG_DISCARD)
        return HIDDEN_DURATION;
    if (packet->duration > 0)
        return av_rescale_q(packet->duration, input->stream->time_base, input->time_base);
    /* A packet with no timestamp needs a duration, or nothing would time the next frame. */
    const bool is_bare = packet->dts == AV_NOPTS_VALUE && !video_input_has_stamps(input);
    return is_bare ? video_input_stored_period(input) : 0;
}

int decoder_send(struct decoder *decoder, AVPacket *packet)
{
    decoder->draining = !packet;
    if (packet) {
        packet->duration = duration_to_decode(decoder->input, packet);
        if (!decoder->packets++)
            decoder->starts_between_keys =
                !decoder->input->animation &&
                !(packet->flags & (AV_PKT_FLAG_KEY | AV_PKT_FLAG_DISCARD));
        if (packet->flags & AV_PKT_FLAG_KEY && !decoder->undecoded)
            decoder->undecoded = undecoded_part(decoder, packet);
    }
    const int status = avcodec_send_packet(decoder->context, packet);
    return status < 0 ? tolerate_damage(decoder, status) : 0;
}

/* Most Dolby Vision only refines an ordinary picture. Profile 5, and its kin 10.0 and 20, store
 * IPT, which looks green and purple as YCbCr. The container's record may be lost in remuxing, and
 * not every decoder gives a frame's RPU, so either is believed. */
static bool needs_dolby_vision(const struct video_input *input, const AVFrame *frame)
{
    const AVDOVIMetadata *metadata = frame_side_data(frame, AV_FRAME_DATA_DOVI_METADATA).bytes;
    if (metadata)
        return !av_dovi_get_header(metadata)->vdr_rpu_profile;
    const AVDOVIDecoderConfigurationRecord *record =
        compat_stream_side_data(input->stream, AV_PKT_DATA_DOVI_CONF).bytes;
    return record && !record->dv_bl_signal_compatibility_id &&
           (record->dv_profile == 5 || record->dv_profile >= 10);
}

/* Returns 1 with a frame, 0 without, or -1. */
static int receive_frame(struct decoder *decoder, AVFrame *frame)
{
    int status;
    for (int errors = 0; (status = avcodec_receive_frame(decoder->context, frame)) < 0; errors++) {
        if (status == AVERROR(EAGAIN) || status == AVERROR_EOF)
            return 0;
        if (tolerate_damage(decoder, status))
            return -1;
        /* Each decoding thread may report one error; a decoder that reports more is stuck. */
        if (errors > decoder->context->thread_count)
            return 0;
    }
    if (decoder->alpha && alpha_track_attach(decoder->alpha, frame))
        return -1;
    if (needs_dolby_vision(decoder->input, frame))
        return fail_input(decoder->input->reporter,
                          "is Dolby Vision with no ordinary picture inside (as in profile 5), so "
                          "its colours would be wrong; convert it to HDR10 or SDR first");
    decoder->frames++;
    decoder->damaged += frame->decode_error_flags || frame->flags & AV_FRAME_FLAG_CORRUPT;
    return 1;
}

int decoder_receive(struct decoder *decoder, struct timed_frame *out)
{
    const struct video_input *input = decoder->input;
    AVFrame *frame = out->frame = av_frame_alloc();
    if (!frame)
        return fail_no_memory(input->reporter);
    int status;
    while ((status = receive_frame(decoder, frame)) > 0) {
        const struct interval stamped = {
            video_input_time(input, input->stream, frame->best_effort_timestamp),
            compat_frame_duration(frame)};
        if (stamped.duration != HIDDEN_DURATION) {
            out->time = timeline_place(&decoder->timeline, stamped);
            return 0;
        }
    }
    av_frame_free(&out->frame);
    return status;
}

int decoder_conclude(const struct decoder *decoder)
{
    const struct video_input *input = decoder->input;
    if (!decoder->frames)
        return fail_input(input->reporter, "is damaged or cut short: no frame can be decoded");
    /* An animation is a file that someone made, never a capture that lost a packet. */
    const bool much_damage = input->animation ? decoder->damaged > 0
                                              : decoder->damaged > FEW_DAMAGED_FRAMES &&
                                                    decoder->damaged > decoder->packets / 4;
    if (much_damage && !input->source->rules.salvage)
        return fail_input(input->reporter,
                          "is damaged: %" PRId64 " of %" PRId64
                          " frames do not decode (--salvage carves what does)",
                          FFMIN(decoder->damaged, decoder->packets), decoder->packets);
    if (decoder->undecoded)
        reporter_log(input->reporter, SC_LOG_WARNING,
                     "left out, as FFmpeg does not give it: its %s", decoder->undecoded);
    if (decoder->starts_between_keys)
        reporter_log(input->reporter, SC_LOG_WARNING,
                     "starts between key frames; its first frames are missing or spoilt");
    if (decoder->damaged && !input->demuxer.cut_short)
        reporter_log(input->reporter, SC_LOG_WARNING, "damaged frames in the video: %" PRId64,
                     decoder->damaged);
    return 0;
}

void decoder_close(struct decoder *decoder)
{
    avcodec_free_context(&decoder->context);
    frame_pool_close(&decoder->pool);
    alpha_track_close(decoder->alpha);
}
