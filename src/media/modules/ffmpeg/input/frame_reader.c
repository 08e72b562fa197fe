#include "media/modules/ffmpeg/input/frame_reader.h"

#include "media/modules/ffmpeg/input/packet_feed.h"
#include "platform/platform.h"

int frame_reader_open(struct frame_reader *reader, struct video_input *input, int threads)
{
    reader->input = input;
    return decoder_open(&reader->decoder, input, threads);
}

static int read_packet(struct frame_reader *reader)
{
    AVPacket *packet = reader->input->packet;
    const int read = packet_feed_read(reader->input);
    if (read < 0)
        return -1;
    if (read && packet->stream_index != reader->input->stream->index)
        return reader->take_side_packet ? reader->take_side_packet(reader->opaque, packet) : 0;
    /* An empty packet repeats a frame, but would tell the decoder to drain. */
    if (read && !packet->size)
        return 0;
    const int64_t start = sc_clock_ns();
    const int status = decoder_send(&reader->decoder, read ? packet : NULL);
    reader->decode_ns += sc_clock_ns() - start;
    av_packet_unref(packet);
    return status;
}

/* Leaves out->frame NULL at the end, or when the caller asks for a pause. */
static int decode_frame(struct frame_reader *reader, struct timed_frame *out)
{
    do {
        const int64_t start = sc_clock_ns();
        const int status = decoder_receive(&reader->decoder, out);
        reader->decode_ns += sc_clock_ns() - start;
        if (status || out->frame || reader->decoder.draining ||
            (reader->should_pause && reader->should_pause(reader->opaque)))
            return status;
    } while (!read_packet(reader));
    return -1;
}

/* The last frame lasts until the declared end, unless that is more than a frame off. */
static int64_t last_duration(const struct video_input *input, struct interval time)
{
    const int64_t end = video_input_time(input, input->stream, input->declared_end);
    const int64_t duration = av_sat_sub64(end, time.start);
    return duration > 0 && duration - time.duration < time.duration ? duration : time.duration;
}

/* Returns false if the frame is not in the excerpt. */
static bool cut_to_excerpt(struct frame_reader *reader, struct timed_frame *frame)
{
    struct excerpt *excerpt = &reader->input->excerpt;
    const int64_t start = frame->time.start, replaced_at = frame->until;
    if (!reader->has_given_first) {
        reader->picture_end = replaced_at;
        if (replaced_at <= excerpt->start + (frame->is_last ? 0 : excerpt->slack))
            return false;
        /* The excerpt moves to its first frame, if that begins within the slack. */
        const int64_t shift = av_sat_sub64(start, excerpt->start);
        if (!excerpt->is_settled && shift >= -excerpt->slack && shift <= excerpt->slack) {
            excerpt->start += shift;
            excerpt->end += excerpt->end == INT64_MAX ? 0 : shift;
        }
        excerpt->is_settled = true;
    }
    frame->is_last |= replaced_at >= av_sat_sub64(excerpt->end, excerpt->slack);
    reader->has_given_last = reader->input->feed.picture_is_complete = frame->is_last;

    const bool is_cut = start < excerpt->start || frame->is_last;
    const int64_t end = is_cut ? replaced_at : av_sat_add64(start, frame->time.duration);
    frame->time = (struct interval){av_sat_sub64(FFMAX(start, excerpt->start), excerpt->start),
                                    excerpt_overlap(excerpt, start, end)};
    frame->until = frame->time.start + excerpt_overlap(excerpt, start, replaced_at);
    return frame->time.duration > 0;
}

static bool admit(struct frame_reader *reader, struct timed_frame *frame)
{
    if (!frame->frame || reader->has_given_last)
        return false;
    frame->is_last = reader->ended;
    if (frame->is_last)
        frame->time.duration = last_duration(reader->input, frame->time);
    frame->until = frame->is_last ? av_sat_add64(frame->time.start, frame->time.duration)
                                  : reader->waiting.time.start;
    if (reader->input->excerpt.is_part && !cut_to_excerpt(reader, frame))
        return false;
    reader->has_given_first = true;
    return true;
}

int frame_reader_next(struct frame_reader *reader, struct timed_frame *out)
{
    *out = (struct timed_frame){0};
    while (!reader->ended) {
        struct timed_frame next = {0};
        if (decode_frame(reader, &next))
            return -1;
        if (!next.frame && !reader->decoder.draining)
            break;
        reader->ended = !next.frame;
        *out = reader->waiting;
        reader->waiting = next;
        if (admit(reader, out))
            break;
        av_frame_free(&out->frame);
    }
    return 0;
}

int frame_reader_conclude(const struct frame_reader *reader)
{
    const struct video_input *input = reader->input;
    if (reader->has_given_first || (!reader->decoder.frames && !reader->has_given_last))
        return decoder_conclude(&reader->decoder);
    if (reader->has_given_last)
        return fail_input(input->reporter, "--time ends before its picture begins");
    const int64_t end = av_sat_sub64(reader->picture_end, input->excerpt.lead);
    return fail_input(input->reporter, "--time starts at %g s, but it ends at %g s",
                      (double)input->source->rules.start_us / AV_TIME_BASE,
                      (double)end * av_q2d(input->time_base));
}

void frame_reader_close(struct frame_reader *reader)
{
    decoder_close(&reader->decoder);
    av_frame_free(&reader->waiting.frame);
}
