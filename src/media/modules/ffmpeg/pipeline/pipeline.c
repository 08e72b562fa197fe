#include "media/modules/ffmpeg/pipeline/pipeline.h"

#include <stdlib.h>

#include "media/modules/ffmpeg/input/packet_feed.h"
#include "media/modules/ffmpeg/pipeline/stages.h"

/* Enough to ride out a slow frame in a neighbouring stage; more would only cost memory. */
enum { FRAMES_BETWEEN_STAGES = 3 };

void item_free(void *opaque)
{
    struct pipeline_item *item = opaque;
    av_frame_free(&item->source);
    for (int index = 0; index < MAX_DESTINATIONS; index++)
        av_frame_free(&item->outputs[index]);
    free(item);
}

/* A queue that refuses was aborted, and then the cause is already on record, or has no memory. */
int pipeline_push(struct pipeline *pipeline, struct queue *queue, void *item)
{
    return queue_push(queue, item) ? fail_no_memory(pipeline->job->reporter) : 0;
}

static void abort_pipeline(struct pipeline *pipeline)
{
    pipeline->failed = true;
    demuxer_cancel(&pipeline->input->demuxer);
    queue_abort(&pipeline->decoded);
    queue_abort(&pipeline->carved);
}

static void *read_thread(void *opaque)
{
    struct pipeline *pipeline = opaque;
    if (read_stage_run(pipeline))
        abort_pipeline(pipeline);
    queue_finish(&pipeline->side_packets);
    queue_finish(&pipeline->decoded);
    return NULL;
}

static void *write_thread(void *opaque)
{
    struct pipeline *pipeline = opaque;
    if (write_stage_run(pipeline))
        abort_pipeline(pipeline);
    return NULL;
}

static int open_stages(struct pipeline *pipeline)
{
    /* Given the whole machine, a codec knows best how many threads keep it busy. */
    const int threads = pipeline->job->params->threads;
    const int codec_threads = threads < sc_cpu_count() ? threads : 0;
    if (read_stage_open(pipeline, codec_threads) || carve_stage_open(pipeline))
        return -1;
    return write_stage_open(pipeline, codec_threads);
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
              : carve_stage_run(pipeline))
        abort_pipeline(pipeline);
    queue_finish(&pipeline->carved);
    while (started)
        pthread_join(threads[--started], NULL);
    return pipeline->failed ? -1 : 0;
}

int pipeline_run(struct video_input *input, const struct media_job *job)
{
    struct pipeline pipeline = {.job = job, .input = input};
    queue_init(&pipeline.decoded, FRAMES_BETWEEN_STAGES, item_free);
    queue_init(&pipeline.carved, FRAMES_BETWEEN_STAGES, item_free);
    queue_init(&pipeline.carve.held, QUEUE_UNBOUNDED, item_free);
    queue_init(&pipeline.side_packets, QUEUE_UNBOUNDED, packet_free_item);

    const int status = open_stages(&pipeline) ? -1 : run_stages(&pipeline);

    carve_stage_close(&pipeline); /* first, since its stream borrows the frames that are held */
    queue_destroy(&pipeline.decoded);
    queue_destroy(&pipeline.carved);
    queue_destroy(&pipeline.carve.held);
    queue_destroy(&pipeline.side_packets);
    read_stage_close(&pipeline);
    write_stage_close(&pipeline);
    return status;
}
