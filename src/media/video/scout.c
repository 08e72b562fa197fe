#include "media/video/scout.h"

int scout_open(struct scout *scout, const struct video_input *input, enum scout_range range)
{
    report_channel_init(&scout->channel, NULL, NULL);
    scout->reporter = (struct reporter){.channel = &scout->channel};
    scout->source = *input->source;
    scout->source.reporter = &scout->reporter;
    struct media_reading *rules = &scout->source.rules;
    rules->salvage = true;
    rules->crop = MEDIA_CROP_NONE;
    if (range == SCOUT_WHOLE)
        rules->start_us = rules->length_us = 0;
    return video_input_open(&scout->input, &scout->source, &(struct media_info){0});
}

int scout_close(struct scout *scout, const struct video_input *input)
{
    video_input_close(scout->input);
    const int status =
        scout->channel.failed ? fail_input(input->reporter, "%s", scout->channel.error.cause) : 0;
    report_channel_destroy(&scout->channel);
    return status;
}

/* By the packets alone, without decoding. */
static int64_t measure_excerpt(struct video_input *input, AVPacket *packet)
{
    const int64_t usual_duration = av_rescale_q(1, av_inv_q(input->frame_rate), input->time_base);
    int64_t first = INT64_MAX, end = 0;
    for (; end < input->excerpt.end && packet_feed_read(input, packet) > 0;
         av_packet_unref(packet)) {
        if (packet->stream_index != input->stream->index)
            continue;
        const int64_t stamp = packet->pts == AV_NOPTS_VALUE ? packet->dts : packet->pts;
        const int64_t start = stamp == AV_NOPTS_VALUE || !video_input_has_stamps(input)
                                  ? end
                                  : video_input_time(input, input->stream, stamp);
        const int64_t duration = packet->duration > 0 ? packet->duration : usual_duration;
        first = FFMIN(first, start);
        end = FFMAX(end, av_sat_add64(start, duration));
    }
    return excerpt_overlap(&input->excerpt, first, end);
}

int scout_measure_duration(struct video_input *input)
{
    const bool is_exact = input->still || input->animation || input->declared_end != AV_NOPTS_VALUE;
    if (is_exact || input->source->is_pipe)
        return 0;
    AVPacket *packet = av_packet_alloc();
    if (!packet)
        return fail_no_memory(input->reporter);
    struct scout scout;
    if (!scout_open(&scout, input, SCOUT_EXCERPT))
        input->duration_us =
            av_rescale_q(measure_excerpt(scout.input, packet), input->time_base, AV_TIME_BASE_Q);
    av_packet_free(&packet);
    return scout_close(&scout, input);
}
