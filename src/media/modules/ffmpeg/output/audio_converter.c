#include "media/modules/ffmpeg/output/audio_converter.h"

#include <libswresample/swresample.h>

/* The one rate that both AAC and Opus take. */
enum { SAMPLE_RATE = 48000, AAC_BITS_PER_CHANNEL = 96000, OPUS_BITS_PER_CHANNEL = 64000 };

/* The channels that go into one track. */
struct selection {
    uint64_t speakers;
    int count, channels[8]; /* the source's numbers for them, in the order of `speakers` */
};

static bool is_labelled(const AVChannelLayout *layout)
{
    return av_channel_layout_subset(layout, AV_CH_LAYOUT_STEREO) == AV_CH_LAYOUT_STEREO;
}

static struct selection select_speakers(const AVChannelLayout *layout)
{
    /* Unlabelled channels are placed as players guess, but for three, which they take for 2.1. */
    AVChannelLayout placed = AV_CHANNEL_LAYOUT_SURROUND;
    if (is_labelled(layout))
        placed = *layout;
    else if (layout->nb_channels != 3)
        av_channel_layout_default(&placed, layout->nb_channels <= 8 ? layout->nb_channels : 2);
    /* A back-centre channel is played by the back pair, if the source does not use that pair. */
    const uint64_t usable =
        AV_CH_LAYOUT_7POINT1 |
        (av_channel_layout_subset(&placed, AV_CH_BACK_LEFT) ? 0 : AV_CH_BACK_CENTER);
    struct selection first = {.speakers = av_channel_layout_subset(&placed, usable)};
    for (int speaker = 0; first.speakers >> speaker; speaker++)
        if (first.speakers >> speaker & 1)
            first.channels[first.count++] = av_channel_layout_index_from_channel(&placed, speaker);
    return first;
}

/* Returns the channels of one track, or none past the last. Encoders keep only the bass of the LFE
 * channel, so a channel that was only guessed to be LFE also goes into a further track. */
static struct selection select_part(const AVChannelLayout *layout, int part)
{
    const struct selection first = select_speakers(layout);
    if (!part)
        return first;
    const bool has_guessed_lfe = !is_labelled(layout) && first.speakers & AV_CH_LOW_FREQUENCY;
    struct selection pair = {0};
    for (int channel = 0, others = 0; channel < layout->nb_channels; channel++) {
        bool is_held = false;
        for (int i = 0; i < first.count; i++)
            is_held |= first.channels[i] == channel;
        if ((!is_held || (has_guessed_lfe && channel == AV_CHAN_LOW_FREQUENCY)) &&
            others++ / 2 == part - 1)
            pair.channels[pair.count++] = channel;
    }
    pair.speakers = pair.count == 2 ? AV_CH_LAYOUT_STEREO : AV_CH_LAYOUT_MONO;
    return pair;
}

int audio_converter_count_parts(const AVChannelLayout *layout)
{
    int parts = 1;
    while (select_part(layout, parts).count)
        parts++;
    return parts;
}

int audio_converter_open(struct audio_converter *converter, const AVStream *source, int part,
                         enum AVCodecID id)
{
    converter->next_pts = AV_NOPTS_VALUE;
    converter->part = part;
    const int status = ffmpeg_open_decoder(&converter->decoder, source);
    if (status < 0)
        return status;
    const bool opus = id == AV_CODEC_ID_OPUS;
    const AVCodec *codec = avcodec_find_encoder_by_name(opus ? "libopus" : "aac");
    if (!codec)
        return AVERROR_ENCODER_NOT_FOUND;

    /* Mono, stereo, 5.1 or 7.1: the layouts that both codecs and all players know. */
    const struct selection selection = select_part(&source->codecpar->ch_layout, part);
    const int surrounds = av_popcount64(selection.speakers & ~AV_CH_LAYOUT_3POINT1);
    const int channels = selection.count <= 2 ? selection.count : surrounds <= 2 ? 6 : 8;
    const enum AVSampleFormat format = opus ? AV_SAMPLE_FMT_FLT : AV_SAMPLE_FMT_FLTP;
    AVCodecContext *encoder = converter->encoder = avcodec_alloc_context3(codec);
    converter->resampler = swr_alloc();
    converter->samples = av_audio_fifo_alloc(format, channels, 1);
    converter->decoded = av_frame_alloc();
    converter->picked = av_frame_alloc();
    converter->scratch = av_frame_alloc();
    if (!encoder || !converter->resampler || !converter->samples || !converter->decoded ||
        !converter->picked || !converter->scratch)
        return AVERROR(ENOMEM);
    av_channel_layout_default(&encoder->ch_layout, channels);
    encoder->sample_fmt = format;
    encoder->sample_rate = SAMPLE_RATE;
    encoder->time_base = (AVRational){1, SAMPLE_RATE};
    encoder->bit_rate = channels * (opus ? OPUS_BITS_PER_CHANNEL : AAC_BITS_PER_CHANNEL);
    encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    return avcodec_open2(encoder, codec, NULL);
}

static AVFrame *blank_scratch(struct audio_converter *converter)
{
    AVFrame *frame = converter->scratch;
    av_frame_unref(frame);
    frame->format = converter->encoder->sample_fmt;
    frame->sample_rate = SAMPLE_RATE;
    av_channel_layout_default(&frame->ch_layout, converter->encoder->ch_layout.nb_channels);
    return frame;
}

/* Copies channels from the decoded frame to the picked one. */
static int pick_channels(struct audio_converter *converter, struct selection selection)
{
    const AVFrame *decoded = converter->decoded;
    AVFrame *picked = converter->picked;
    av_frame_unref(picked);
    picked->format = av_get_planar_sample_fmt(decoded->format);
    picked->sample_rate = decoded->sample_rate;
    picked->nb_samples = decoded->nb_samples;
    av_channel_layout_from_mask(&picked->ch_layout, selection.speakers);
    const int status = av_frame_get_buffer(picked, 0);
    const bool is_planar = picked->format == decoded->format;
    const size_t size = (size_t)av_get_bytes_per_sample(decoded->format);
    const size_t step = is_planar ? size : size * (size_t)decoded->ch_layout.nb_channels;
    for (int i = 0; status >= 0 && i < selection.count; i++) {
        const size_t channel = (size_t)selection.channels[i];
        const uint8_t *samples =
            is_planar ? decoded->extended_data[channel] : decoded->data[0] + channel * size;
        for (size_t at = 0; at < (size_t)decoded->nb_samples; at++)
            memcpy(picked->data[i] + at * size, samples + at * step, size);
    }
    return status;
}

/* NULL drains the resampler. */
static int resample(struct audio_converter *converter, const AVFrame *decoded)
{
    AVFrame *resampled = blank_scratch(converter);
    int status = swr_convert_frame(converter->resampler, resampled, decoded);
    if (status == AVERROR_INPUT_CHANGED) { /* broadcasts switch between stereo and 5.1 */
        swr_close(converter->resampler);
        status = swr_convert_frame(converter->resampler, resampled, decoded);
    }
    if (status < 0 || !resampled->nb_samples)
        return status;
    return av_audio_fifo_write(converter->samples, (void **)resampled->extended_data,
                               resampled->nb_samples);
}

/* Samples are counted rather than stamped, so a gap in the input has to be made up for: a short
 * one with silence, and a long one, which would cost memory, with a jump. */
static int keep_in_step(struct audio_converter *converter, int64_t stamp)
{
    if (stamp == AV_NOPTS_VALUE && converter->next_pts != AV_NOPTS_VALUE)
        return 0;
    const int64_t start =
        stamp == AV_NOPTS_VALUE
            ? 0
            : av_rescale_q(stamp, converter->decoder->pkt_timebase, converter->encoder->time_base);
    if (converter->next_pts == AV_NOPTS_VALUE)
        converter->next_pts = start;
    const int64_t gap =
        av_sat_sub64(start, converter->next_pts) - (int64_t)av_audio_fifo_size(converter->samples);
    if (gap < SAMPLE_RATE / 25)
        return 0;
    if (gap > 10 * SAMPLE_RATE) {
        converter->next_pts += gap;
        return 0;
    }
    AVFrame *silence = blank_scratch(converter);
    silence->nb_samples = (int)gap;
    const int status = av_frame_get_buffer(silence, 0);
    if (status < 0)
        return status;
    av_samples_set_silence(silence->extended_data, 0, silence->nb_samples,
                           silence->ch_layout.nb_channels, silence->format);
    return av_audio_fifo_write(converter->samples, (void **)silence->extended_data,
                               silence->nb_samples);
}

int audio_converter_send(struct audio_converter *converter, const AVPacket *packet)
{
    AVFrame *decoded = converter->decoded;
    int status = avcodec_send_packet(converter->decoder, packet);
    if (status == AVERROR(ENOMEM))
        return status;
    while ((status = avcodec_receive_frame(converter->decoder, decoded)) >= 0) {
        const struct selection selection = select_part(&decoded->ch_layout, converter->part);
        if (selection.count &&
            ((status = keep_in_step(converter, decoded->best_effort_timestamp)) < 0 ||
             (status = pick_channels(converter, selection)) < 0 ||
             (status = resample(converter, converter->picked)) < 0))
            return status;
    }
    if (status == AVERROR(ENOMEM))
        return status;
    converter->input_ended = !packet;
    if (packet || !swr_is_initialized(converter->resampler))
        return 0;
    status = resample(converter, NULL);
    return FFMIN(status, 0);
}

static int feed_encoder(struct audio_converter *converter)
{
    const int waiting = av_audio_fifo_size(converter->samples);
    if (waiting < converter->encoder->frame_size && !converter->input_ended)
        return AVERROR(EAGAIN);
    if (!waiting)
        return avcodec_send_frame(converter->encoder, NULL);

    AVFrame *frame = blank_scratch(converter);
    frame->nb_samples = FFMIN(waiting, converter->encoder->frame_size);
    const int status = av_frame_get_buffer(frame, 0);
    if (status < 0)
        return status;
    av_audio_fifo_read(converter->samples, (void **)frame->extended_data, frame->nb_samples);
    frame->pts = converter->next_pts;
    converter->next_pts += frame->nb_samples;
    return avcodec_send_frame(converter->encoder, frame);
}

int audio_converter_receive(struct audio_converter *converter, AVPacket *packet)
{
    int status;
    while ((status = avcodec_receive_packet(converter->encoder, packet)) == AVERROR(EAGAIN))
        if ((status = feed_encoder(converter)) < 0)
            return status;
    return status;
}

void audio_converter_close(struct audio_converter *converter)
{
    avcodec_free_context(&converter->decoder);
    avcodec_free_context(&converter->encoder);
    swr_free(&converter->resampler);
    av_audio_fifo_free(converter->samples);
    av_frame_free(&converter->decoded);
    av_frame_free(&converter->picked);
    av_frame_free(&converter->scratch);
}
