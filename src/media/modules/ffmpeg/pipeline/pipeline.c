/*     read thread  --decoded-->  calling thread (the library's stream)  --carved-->  write thread
 *          `------------------------------ side_packets ---------------------------------^
 *
 * Sound waits in `side_packets` for however long the stream holds its frames. Each frame says how
 * many side packets were read before it, and the writer takes that many first, which keeps the
 * input's interleaving. That queue never blocks the reader, so it cannot deadlock. It is bounded
 * all the same: after a long run of sound with no frame, an item without one goes down the line,
 * overtakes the frames that are held and lets the sound out.
 *
 * Where memory is short for as many frames as the stream looks ahead, a fourth thread reads the
 * file again, a few seconds ahead, and its analyses reach the stream as saved maps would.
 *
 * The first frame is read before the writers are opened, since only it tells all that they need.
 * Of an interlaced frame the first field goes through the stream. A second stream then carves the
 * other by the same map, and the two are woven again. */
#include "media/modules/ffmpeg/pipeline/pipeline.h"

#include "media/modules/ffmpeg/input/prescan.h"
#include "media/modules/ffmpeg/output/losses.h"
#include "media/modules/ffmpeg/pipeline/analyse.h"
#include "media/modules/ffmpeg/pipeline/carve.h"
#include "media/modules/ffmpeg/pipeline/halving.h"
#include "media/modules/ffmpeg/pipeline/picture_reader.h"
#include "media/modules/ffmpeg/pipeline/read.h"
#include "media/modules/ffmpeg/pipeline/write.h"
#include "media/still/paint.h"

/* Enough to ride out a slow frame in a neighbouring stage; more would only cost memory.
 * Very large frames make do with one. */
enum { FRAMES_BETWEEN_STAGES = 3, MAPS_BETWEEN_STAGES = 8 };

static void packet_free_item(void *item)
{
    AVPacket *packet = item;
    av_packet_free(&packet);
}

static void map_free_item(void *map)
{
    blob_clear(map);
    free(map);
}

/* Switches the input to a pixel format that has the colour or the alpha that --fill needs. */
static void widen_format_for_fill(struct pipeline *pipeline)
{
    static const enum AVPixelFormat with_alpha[] = {
        AV_PIX_FMT_YUVA420P,   AV_PIX_FMT_YUVA444P, AV_PIX_FMT_YUVA420P10, AV_PIX_FMT_YUVA444P10,
        AV_PIX_FMT_YUVA444P16, AV_PIX_FMT_GBRAP,    AV_PIX_FMT_GBRAP16,    AV_PIX_FMT_NONE};
    struct video_input *input = pipeline->input;
    const sc_params *params = pipeline->job->params;
    const sc_picture shape = picture_shape(&input->cropped);
    enum AVPixelFormat format;
    if (params->fill == SC_FILL_TRANSPARENT &&
        destination_may_hold_alpha(&pipeline->job->destinations->of[0])) {
        input->coding.starts_transparent = true;
        if (shape.flags & SC_ALPHA)
            return;
        format = avcodec_find_best_pix_fmt_of_list(with_alpha, input->cropped.format, false, NULL);
    } else if (params->fill == SC_FILL_COLOUR && shape.colour == SC_GREY &&
               paint_is_coloured(params->fill_colour)) {
        format = shape.depth > 10  ? AV_PIX_FMT_YUV420P16
                 : shape.depth > 8 ? AV_PIX_FMT_YUV420P10
                                   : AV_PIX_FMT_YUV420P;
    } else {
        return;
    }
    input->coding.format = format;
    input->stored = layout_in_format(input->stored, format);
    input->upright = layout_in_format(input->upright, format);
    input->cropped = layout_in_format(input->cropped, format);
    pipeline->layout = layout_in_format(pipeline->layout, format);
}

/* Every stage must be closed afterwards, even one that failed or was never opened. */
static int open_stages(struct pipeline *pipeline)
{
    /* With the whole machine to itself, a codec chooses its own thread count. */
    const int threads = pipeline->job->params->threads;
    pipeline->codec_threads = threads < sc_cpu_count() ? threads : 0;
    const struct destinations *destinations = pipeline->job->destinations;
    bool is_published = false;
    for (int index = 0; index < destinations->result_count; index++)
        is_published |= drops_private(&destinations->of[index]);
    if ((is_published && prescan_subtitles(pipeline->input)) || read_stage_open(pipeline))
        return -1;
    halving_choose(pipeline);
    const bool reads_twice = analyse_stage_choose(pipeline);
    widen_format_for_fill(pipeline);
    if ((reads_twice && analyse_stage_open(pipeline)) || carve_stage_open(pipeline))
        return -1;
    return write_stage_open(pipeline);
}

static void abort_pipeline(struct pipeline *pipeline)
{
    pipeline->failed = true;
    pipeline->input->demuxer.cancelled = true;
    queue_abort(&pipeline->decoded);
    queue_abort(&pipeline->carved);
    queue_abort(&pipeline->carve.maps);
}

struct stage_thread {
    struct pipeline *pipeline;
    int (*run)(struct pipeline *pipeline);
    struct queue *output; /* or NULL */
    pthread_t id;
};

static void *run_stage(void *opaque)
{
    const struct stage_thread *thread = opaque;
    if (thread->run(thread->pipeline))
        abort_pipeline(thread->pipeline);
    if (thread->output)
        queue_finish(thread->output);
    return NULL;
}

static int run_stages(struct pipeline *pipeline)
{
    struct stage_thread threads[] = {
        {.pipeline = pipeline, .run = read_stage_run, .output = &pipeline->decoded},
        {.pipeline = pipeline, .run = write_stage_run},
        {.pipeline = pipeline, .run = analyse_stage_run, .output = &pipeline->carve.maps},
    };
    const size_t count = FF_ARRAY_ELEMS(threads) - !pipeline->analyse;
    size_t started = 0;
    int cause = 0;
    while (started < count &&
           !(cause = sc_create_thread(&threads[started].id, run_stage, &threads[started])))
        started++;

    if (cause ? fail_input_errno(pipeline->job->reporter, "cannot start a thread", cause)
              : carve_stage_run(pipeline))
        abort_pipeline(pipeline);
    queue_finish(&pipeline->carved);
    /* There are maps left over only if the file changed between the two readings. */
    for (void *map; pipeline->analyse && (map = queue_pop(&pipeline->carve.maps));)
        map_free_item(map);
    while (started)
        pthread_join(threads[--started].id, NULL);
    return pipeline->failed ? -1 : 0;
}

int pipeline_run(struct video_input *input, const struct media_job *job)
{
    struct pipeline pipeline = {.job = job, .input = input};
    const size_t between = pipeline_pictures_at_once(&pipeline) > 2 * FRAMES_BETWEEN_STAGES
                               ? FRAMES_BETWEEN_STAGES
                               : 1;
    queue_init(&pipeline.decoded, between, item_free);
    queue_init(&pipeline.carved, between, item_free);
    queue_init(&pipeline.carve.held, QUEUE_UNBOUNDED, item_free);
    queue_init(&pipeline.carve_second.held, QUEUE_UNBOUNDED, item_free);
    queue_init(&pipeline.carve_second.maps, QUEUE_UNBOUNDED, map_free_item);
    queue_init(&pipeline.side_packets, QUEUE_UNBOUNDED, packet_free_item);
    queue_init(&pipeline.carve.maps, MAPS_BETWEEN_STAGES, map_free_item);

    const int status = open_stages(&pipeline) ? -1 : run_stages(&pipeline);

    carve_stage_close(&pipeline);
    analyse_stage_close(&pipeline);
    queue_destroy(&pipeline.decoded);
    queue_destroy(&pipeline.carved);
    queue_destroy(&pipeline.side_packets);
    picture_reader_close(&pipeline.read.reader, job->report);
    write_stage_close(&pipeline);
    return status;
}
