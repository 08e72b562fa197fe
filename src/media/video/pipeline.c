/*     read thread  --decoded-->  calling thread (the library's stream)  --carved-->  write thread
 *          `------------------------------ side_packets ---------------------------------^
 *
 * Sound waits in `side_packets` for however long the stream holds its frames. Each frame says how
 * many side packets were read before it, and the writer takes that many first, which keeps the
 * input's interleaving. That queue never blocks the reader, so it cannot deadlock. It is bounded
 * all the same: after a long run of sound with no frame, a parcel without one goes down the line,
 * overtakes the frames that are held and lets the sound out.
 *
 * The first frame is read before the writers are opened, since only it tells all that they need.
 * An interlaced frame goes through the stream as two parcels, and is woven again as it leaves. */
#include "media/video/pipeline.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "media/video/decoder.h"
#include "media/video/fields.h"
#include "media/video/preparer.h"
#include "media/video/queue.h"
#include "media/video/writer.h"

enum {
    /* Enough to ride out a slow frame in a neighbouring stage; more would only cost memory. */
    FRAMES_BETWEEN_STAGES = 3,
    /* Several seconds of compressed sound: more than files put between two frames. */
    MAX_SIDE_PACKETS_PER_PARCEL = 256,
    /* Minutes of sound. If no frame has come by then, the writers open without one. */
    MAX_SIDE_PACKETS_BEFORE_OPENING = 16384,
};

enum { MEDIA_RESULT, MEDIA_PRODUCT_COUNT = 1 + MEDIA_VIEW_COUNT };

struct parcel {
    AVFrame *source;                        /* until it is carved; NULL with only sound */
    AVFrame *products[MEDIA_PRODUCT_COUNT]; /* afterwards */
    struct span time;
    int64_t side_packets_before;
};

struct pipeline {
    const struct media_job *job;
    struct video_input *input;
    struct queue decoded, carved, side_packets;
    atomic_bool failed;

    /* The read thread's. */
    AVPacket *packet;
    struct decoder decoder;
    struct preparer preparer;
    bool writers_open;
    AVFrame *frame; /* decoded, and not yet passed on */
    struct span frame_time;
    int64_t side_packets_read, side_packets_announced;

    /* The calling thread's. */
    sc_stream *stream;
    struct queue held;          /* parcels whose pixels the stream has borrowed */
    struct parcel *first_field; /* carved, and waiting for the second */

    /* The write thread's. Sound goes only into the result. */
    struct writer writers[MEDIA_PRODUCT_COUNT];
    int64_t side_packets_written, frames_written;
};

static void free_parcel(void *item)
{
    struct parcel *parcel = item;
    av_frame_free(&parcel->source);
    for (int product = 0; product < MEDIA_PRODUCT_COUNT; product++)
        av_frame_free(&parcel->products[product]);
    free(parcel);
}

static void free_packet(void *item)
{
    AVPacket *packet = item;
    av_packet_free(&packet);
}

static void abort_pipeline(struct pipeline *pipeline)
{
    pipeline->failed = true;
    demuxer_cancel(&pipeline->input->demuxer);
    queue_abort(&pipeline->decoded);
    queue_abort(&pipeline->carved);
}

/* A queue that refuses was aborted, and then the cause is already on record, or has no memory. */
static int hand_over(struct pipeline *pipeline, struct queue *queue, void *item)
{
    return queue_push(queue, item) ? fail_no_memory(pipeline->job->reporter) : 0;
}

/* ---- Reading ---- */

static int dispatch_parcel(struct pipeline *pipeline, AVFrame *frame, struct span time)
{
    struct parcel *parcel = malloc(sizeof *parcel);
    if (!parcel) {
        av_frame_free(&frame);
        return fail_no_memory(pipeline->job->reporter);
    }
    *parcel = (struct parcel){
        .source = frame, .time = time, .side_packets_before = pipeline->side_packets_read};
    pipeline->side_packets_announced = pipeline->side_packets_read;
    return hand_over(pipeline, &pipeline->decoded, parcel);
}

static int dispatch_side_packet(struct pipeline *pipeline, const AVPacket *packet)
{
    AVPacket *reference = av_packet_clone(packet);
    if (!reference)
        return fail_no_memory(pipeline->job->reporter);
    if (hand_over(pipeline, &pipeline->side_packets, reference))
        return -1;
    pipeline->side_packets_read++;
    if (!pipeline->writers_open || pipeline->side_packets_read - pipeline->side_packets_announced <
                                       MAX_SIDE_PACKETS_PER_PARCEL)
        return 0;
    return dispatch_parcel(pipeline, NULL, (struct span){0});
}

/* NULL drains the decoder. */
static int decode_packet(struct pipeline *pipeline, const AVPacket *packet)
{
    const int64_t start = media_clock_ns();
    const int status = decoder_send(&pipeline->decoder, packet);
    pipeline->job->report->decode_ns += media_clock_ns() - start;
    return status;
}

static int read_packet(struct pipeline *pipeline)
{
    AVPacket *packet = pipeline->packet;
    int status = video_input_read(pipeline->input, packet);
    if (status <= 0)
        return status ? -1 : decode_packet(pipeline, NULL);
    if (packet->stream_index == pipeline->input->stream->index)
        /* An empty packet repeats a frame, but would tell the decoder to drain. */
        status = packet->size ? decode_packet(pipeline, packet) : 0;
    else if (!pipeline->writers_open ||
             muxer_carries(&pipeline->writers[MEDIA_RESULT].muxer, packet->stream_index))
        status = dispatch_side_packet(pipeline, packet);
    av_packet_unref(packet);
    return FFMIN(status, 0);
}

/* Leaves pipeline->frame NULL at the end, or once that many side packets have been read. */
static int read_frame(struct pipeline *pipeline, int64_t max_side_packets)
{
    while (!pipeline->frame && pipeline->side_packets_read < max_side_packets) {
        const int64_t start = media_clock_ns();
        const int status =
            decoder_receive(&pipeline->decoder, &pipeline->frame, &pipeline->frame_time);
        pipeline->job->report->decode_ns += media_clock_ns() - start;
        if (status || pipeline->frame || pipeline->decoder.draining)
            return status;
        if (read_packet(pipeline))
            return -1;
    }
    return 0;
}

static int dispatch_frame(struct pipeline *pipeline)
{
    AVFrame *pictures[2];
    const int64_t start = media_clock_ns();
    const int status = preparer_convert(&pipeline->preparer, pipeline->frame, pictures);
    pipeline->frame = NULL;
    pipeline->job->report->decode_ns += media_clock_ns() - start;

    struct span time = pipeline->frame_time;
    if (status || dispatch_parcel(pipeline, pictures[0], time)) {
        av_frame_free(&pictures[1]);
        return -1;
    }
    time.start = av_sat_add64(time.start, time.duration / 2);
    return pictures[1] ? dispatch_parcel(pipeline, pictures[1], time) : 0;
}

static int read_frames(struct pipeline *pipeline)
{
    while (!read_frame(pipeline, INT64_MAX)) {
        if (!pipeline->frame)
            return decoder_conclude(&pipeline->decoder);
        if (dispatch_frame(pipeline))
            break;
    }
    return -1;
}

static void *read_thread(void *opaque)
{
    struct pipeline *pipeline = opaque;
    if (read_frames(pipeline))
        abort_pipeline(pipeline);
    queue_finish(&pipeline->side_packets);
    queue_finish(&pipeline->decoded);
    return NULL;
}

/* ---- Carving ---- */

static int fail_carving(struct pipeline *pipeline, int status)
{
    return fail_input(pipeline->job->reporter, "%s", sc_strerror(status));
}

/* Takes every picture of `result`, even when it returns false for lack of memory. */
static bool adopt_products(struct parcel *parcel, const sc_result *result,
                           const struct writer *writers, const struct destinations *destinations)
{
    bool complete = true;
    for (int product = 0; product < MEDIA_PRODUCT_COUNT; product++) {
        sc_picture *picture = destinations_picture(destinations, product, result);
        if (picture && !(parcel->products[product] =
                             frame_of_picture(picture, writers[product].layout.format)))
            complete = false;
    }
    return complete;
}

/* Takes the parcel of one field. Gives that of the whole frame, or NULL until it has both. */
static struct parcel *weave_fields(struct pipeline *pipeline, struct parcel *parcel)
{
    struct parcel *frame = pipeline->first_field;
    pipeline->first_field = frame ? NULL : parcel;
    if (frame) {
        /* Views are progressive, and show the first field. */
        field_weave(frame->products[MEDIA_RESULT], parcel->products[MEDIA_RESULT],
                    other_field(first_field(pipeline->input->coding.field_order)));
        free_parcel(parcel);
    }
    return frame;
}

/* Returns 1 after passing a frame on, 0 when the stream has ended, or -1. */
static int forward_oldest(struct pipeline *pipeline)
{
    const sc_result *result;
    const int status = sc_stream_pull(pipeline->stream, &result);
    if (status != SC_OK)
        return status == SC_END ? 0 : fail_carving(pipeline, status);

    struct parcel *parcel = queue_pop(&pipeline->held);
    av_frame_free(&parcel->source);
    if (!adopt_products(parcel, result, pipeline->writers, pipeline->job->destinations)) {
        free_parcel(parcel);
        return fail_no_memory(pipeline->job->reporter);
    }
    if (pipeline->preparer.keeps_fields && !(parcel = weave_fields(pipeline, parcel)))
        return 1;
    return hand_over(pipeline, &pipeline->carved, parcel) ? -1 : 1;
}

static int carve_parcel(struct pipeline *pipeline, struct parcel *parcel)
{
    const struct video_input *input = pipeline->input;
    if (!parcel->source)
        return hand_over(pipeline, &pipeline->carved, parcel);
    const sc_picture picture = picture_of_frame(parcel->source, &input->upright);
    const int64_t time_us = av_rescale_q(parcel->time.start, input->time_base, AV_TIME_BASE_Q);
    if (hand_over(pipeline, &pipeline->held, parcel))
        return -1;
    int status;
    while ((status = sc_stream_push(pipeline->stream, &picture, time_us, NULL)) == SC_AGAIN)
        if (forward_oldest(pipeline) < 0)
            return -1;
    return status == SC_OK ? 0 : fail_carving(pipeline, status);
}

static int carve_frames(struct pipeline *pipeline)
{
    for (struct parcel *parcel; (parcel = queue_pop(&pipeline->decoded));)
        if (carve_parcel(pipeline, parcel))
            return -1;
    if (pipeline->failed)
        return -1;
    sc_stream_flush(pipeline->stream);
    int status;
    while ((status = forward_oldest(pipeline)) > 0)
        continue;
    return status;
}

/* ---- Writing ---- */

static int write_side_packets(struct pipeline *pipeline, int64_t total)
{
    for (; pipeline->side_packets_written < total; pipeline->side_packets_written++) {
        AVPacket *packet = queue_pop(&pipeline->side_packets);
        if (!packet)
            break;
        struct muxer *muxer = &pipeline->writers[MEDIA_RESULT].muxer;
        /* Those that came before the writers opened have not been sorted. */
        const int status =
            muxer_carries(muxer, packet->stream_index) ? muxer_write_side(muxer, packet) : 0;
        av_packet_free(&packet);
        if (status)
            return -1;
    }
    return 0;
}

/* Takes the parcel's frames. One that has none drains the encoders. */
static int encode_products(struct pipeline *pipeline, struct parcel *parcel)
{
    const int64_t start = media_clock_ns();
    int status = 0;
    for (int product = 0; product < MEDIA_PRODUCT_COUNT && !status; product++) {
        status =
            writer_put_frame(&pipeline->writers[product], parcel->products[product], parcel->time);
        parcel->products[product] = NULL;
    }
    pipeline->job->report->encode_ns += media_clock_ns() - start;
    return status;
}

static void report_frame(struct pipeline *pipeline, struct span time)
{
    const struct video_input *input = pipeline->input;
    const double seconds = ((double)time.start + (double)time.duration) * av_q2d(input->time_base);
    const double fraction =
        input->duration_us ? av_clipd(seconds * AV_TIME_BASE / (double)input->duration_us, 0, 1)
                           : -1;
    reporter_progress(pipeline->job->reporter, ++pipeline->frames_written, fraction);
}

static int write_parcel(struct pipeline *pipeline, struct parcel *parcel)
{
    if (write_side_packets(pipeline, parcel->side_packets_before))
        return -1;
    if (!parcel->products[MEDIA_RESULT])
        return 0;
    report_frame(pipeline, parcel->time);
    return encode_products(pipeline, parcel);
}

static int write_parcels(struct pipeline *pipeline)
{
    for (struct parcel *parcel; (parcel = queue_pop(&pipeline->carved));) {
        const int status = write_parcel(pipeline, parcel);
        free_parcel(parcel);
        if (status)
            return -1;
    }
    if (pipeline->failed)
        return 0;
    if (encode_products(pipeline, &(struct parcel){0}) || write_side_packets(pipeline, INT64_MAX))
        return -1;
    for (int product = 0; product < MEDIA_PRODUCT_COUNT; product++)
        if (writer_finish(&pipeline->writers[product]))
            return -1;
    return 0;
}

static void *write_thread(void *opaque)
{
    struct pipeline *pipeline = opaque;
    if (write_parcels(pipeline))
        abort_pipeline(pipeline);
    return NULL;
}

/* ---- Setting up ---- */

static int open_reading(struct pipeline *pipeline, int codec_threads)
{
    if (!(pipeline->packet = av_packet_alloc()))
        return fail_no_memory(pipeline->job->reporter);
    if (decoder_open(&pipeline->decoder, pipeline->input, codec_threads) ||
        read_frame(pipeline, MAX_SIDE_PACKETS_BEFORE_OPENING))
        return -1;
    if (!pipeline->frame && pipeline->decoder.draining)
        return decoder_conclude(&pipeline->decoder);
    return preparer_open(&pipeline->preparer, pipeline->input, pipeline->frame);
}

static int pictures_per_frame(const struct pipeline *pipeline)
{
    return pipeline->preparer.keeps_fields ? 2 : 1;
}

static int open_stages(struct pipeline *pipeline)
{
    const struct media_job *job = pipeline->job;
    const struct video_input *input = pipeline->input;
    /* Given the whole machine, a codec knows best how many threads keep it busy. */
    const int codec_threads = job->params->threads < sc_cpu_count() ? job->params->threads : 0;
    if (open_reading(pipeline, codec_threads))
        return -1;

    const int64_t pictures = FFMIN(input->frame_estimate, INT32_MAX) * pictures_per_frame(pipeline);
    const sc_params params = reporter_adopt_params(job->reporter, job->params, pictures);
    const sc_picture shape = picture_shape(&input->upright);
    const int status = sc_stream_open(&pipeline->stream, &shape, &params);
    if (status != SC_OK)
        return fail_carving(pipeline, status);

    for (int product = 0; product < MEDIA_PRODUCT_COUNT; product++)
        if (writer_open(&pipeline->writers[product], &job->destinations->of[product], input, &params,
                        codec_threads))
            return -1;
    pipeline->writers_open = true;
    job->report->width = pipeline->writers[MEDIA_RESULT].width;
    job->report->height = pipeline->writers[MEDIA_RESULT].height;
    return 0;
}

static int run_stages(struct pipeline *pipeline)
{
    void *(*const stages[])(void *) = {read_thread, write_thread};
    pthread_t threads[FF_ARRAY_ELEMS(stages)];
    size_t started = 0;
    int cause = 0;
    while (started < FF_ARRAY_ELEMS(stages) &&
           !(cause = pthread_create(&threads[started], NULL, stages[started], pipeline)))
        started++;

    if (cause ? fail_input_errno(pipeline->job->reporter, "cannot start a thread", cause)
              : carve_frames(pipeline))
        abort_pipeline(pipeline);
    queue_finish(&pipeline->carved);
    while (started)
        pthread_join(threads[--started], NULL);
    pipeline->job->report->carving = *sc_stream_stats(pipeline->stream);
    pipeline->job->report->carving.frames /= pictures_per_frame(pipeline);
    return pipeline->failed ? -1 : 0;
}

int pipeline_run(struct video_input *input, const struct media_job *job)
{
    struct pipeline pipeline = {.job = job, .input = input};
    queue_init(&pipeline.decoded, FRAMES_BETWEEN_STAGES, free_parcel);
    queue_init(&pipeline.carved, FRAMES_BETWEEN_STAGES, free_parcel);
    queue_init(&pipeline.held, QUEUE_UNBOUNDED, free_parcel);
    queue_init(&pipeline.side_packets, QUEUE_UNBOUNDED, free_packet);

    const int status = open_stages(&pipeline) ? -1 : run_stages(&pipeline);

    sc_stream_close(pipeline.stream); /* first, since it borrows the frames that are held */
    queue_destroy(&pipeline.decoded);
    queue_destroy(&pipeline.carved);
    queue_destroy(&pipeline.held);
    queue_destroy(&pipeline.side_packets);
    if (pipeline.first_field)
        free_parcel(pipeline.first_field);
    av_frame_free(&pipeline.frame);
    av_packet_free(&pipeline.packet);
    preparer_close(&pipeline.preparer);
    decoder_close(&pipeline.decoder);
    for (int product = 0; product < MEDIA_PRODUCT_COUNT; product++)
        writer_close(&pipeline.writers[product]);
    return status;
}
