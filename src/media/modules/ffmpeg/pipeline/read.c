#include "media/modules/ffmpeg/pipeline/read.h"

#include "media/modules/ffmpeg/input/packet_feed.h"
#include "media/modules/ffmpeg/input/prescan.h"
#include "media/modules/ffmpeg/pipeline/picture_reader.h"
#include "media/modules/ffmpeg/pipeline/write.h"

enum {
    /* Several seconds of compressed sound: more than files put between two frames. */
    MAX_SIDE_PACKETS_PER_ITEM = 256,
    /* Minutes of sound. If no frame has come by then, the writers open without one. */
    MAX_SIDE_PACKETS_BEFORE_OPENING = 16384,
};

/* Takes the item, which is NULL if there was no memory for it. */
static int dispatch_item(struct pipeline *pipeline, struct pipeline_item *item)
{
    struct read_stage *stage = &pipeline->read;
    if (!item)
        return fail_no_memory(pipeline->job->reporter);
    item->side_packets_before = stage->side_packets_announced = stage->side_packets_read;
    return pipeline_push(pipeline, &pipeline->decoded, item);
}

static int dispatch_side_packet(void *opaque, const AVPacket *packet)
{
    struct pipeline *pipeline = opaque;
    struct read_stage *stage = &pipeline->read;
    if (stage->writers_open && !write_stage_carries(pipeline, packet->stream_index))
        return 0;
    AVPacket *reference = av_packet_clone(packet);
    if (!reference)
        return fail_no_memory(pipeline->job->reporter);
    if (pipeline_push(pipeline, &pipeline->side_packets, reference))
        return -1;
    stage->side_packets_read++;
    if (!stage->writers_open ||
        stage->side_packets_read - stage->side_packets_announced < MAX_SIDE_PACKETS_PER_ITEM)
        return 0;
    return dispatch_item(pipeline, calloc(1, sizeof(struct pipeline_item)));
}

static bool must_open_writers(void *opaque)
{
    const struct read_stage *stage = &((struct pipeline *)opaque)->read;
    return !stage->writers_open && stage->side_packets_read >= MAX_SIDE_PACKETS_BEFORE_OPENING;
}

/* A frame's ramp is its start time as a share of the latest start that its duration allows. That
 * never decreases, even where durations vary. */
static int ramp_of(const struct video_input *input, const struct timed_frame *frame,
                   int64_t first_start)
{
    const int64_t elapsed = av_sat_sub64(frame->time.start, first_start);
    const int64_t length = av_sat_sub64(video_input_duration(input), frame->time.duration);
    if (frame->is_last || (elapsed && elapsed >= length))
        return SC_RAMP_FULL;
    const int ramp = elapsed > 0 ? (int)av_rescale(elapsed, SC_RAMP_FULL, length) : 0;
    return ramp ? ramp : SC_ZERO;
}

int read_stage_open(struct pipeline *pipeline)
{
    struct picture_reader *reader = &pipeline->read.reader;
    struct video_input *input = pipeline->input;
    reader->frames.take_side_packet = dispatch_side_packet;
    reader->frames.should_pause = must_open_writers;
    reader->frames.opaque = pipeline;
    if (picture_reader_open(reader, input, pipeline->codec_threads))
        return -1;
    if (!reader->next.frame && reader->frames.ended)
        return frame_reader_conclude(&reader->frames);
    input->excerpt.is_settled = true; /* the writers are about to rely on it */
    if (pipeline->job->ramp && prescan_duration(input))
        return -1;
    if (pipeline->job->ramp && input->source->is_pipe && !input->duration_us)
        return fail_input(input->reporter,
                          "--ramp needs its length, which the pipe does not tell; add --time");
    input->frames_have_timecode =
        reader->next.frame &&
        av_frame_get_side_data(reader->next.frame, AV_FRAME_DATA_S12M_TIMECODE);
    return picture_reader_start(reader);
}

/* FLV or a broadcast may add streams midway, which no output can take. */
static void warn_of_late_streams(const struct pipeline *pipeline, unsigned streams_at_opening)
{
    const AVFormatContext *container = pipeline->input->container;
    unsigned late = 0;
    for (unsigned i = streams_at_opening; i < container->nb_streams; i++) {
        const enum AVMediaType type = container->streams[i]->codecpar->codec_type;
        late +=
            type == AVMEDIA_TYPE_VIDEO || type == AVMEDIA_TYPE_SUBTITLE ||
            (type == AVMEDIA_TYPE_AUDIO && !pipeline->job->destinations->of[0].output->no_audio);
    }
    if (late)
        reporter_log(pipeline->job->reporter, SC_LOG_WARNING,
                     "left out: %u stream%s that it announces only midway", late,
                     late > 1 ? "s" : "");
}

int read_stage_run(struct pipeline *pipeline)
{
    struct read_stage *stage = &pipeline->read;
    struct video_input *input = pipeline->input;
    stage->writers_open = true;
    const unsigned streams_at_opening = input->container->nb_streams;
    for (unsigned i = 0; i < streams_at_opening; i++)
        if (!write_stage_carries(pipeline, (int)i))
            packet_feed_ignore(&input->feed, i);

    int64_t first_start = AV_NOPTS_VALUE;
    for (struct pipeline_item *item; !picture_reader_next(&stage->reader, pipeline, &item);) {
        if (!item) {
            warn_of_late_streams(pipeline, streams_at_opening);
            return frame_reader_conclude(&stage->reader.frames);
        }
        if (first_start == AV_NOPTS_VALUE) {
            const struct timed_frame *second = &stage->reader.frames.waiting;
            first_start = item->source.time.start;
            if (second->frame)
                stage->first_step = av_sat_sub64(second->time.start,
                                                 av_sat_add64(first_start, input->excerpt.start));
        }
        if (pipeline->job->ramp)
            item->ramp = ramp_of(input, &item->source, first_start);
        if (dispatch_item(pipeline, item))
            break;
    }
    return -1;
}
