#include "media/modules/ffmpeg/pipeline/analyse.h"

#include "media/modules/ffmpeg/input/prescan.h"
#include "media/modules/ffmpeg/pipeline/picture_reader.h"
#include "platform/machine_limits.h"

struct analyse_stage {
    struct prescan file;
    struct picture_reader reader;
    sc_stream *stream;
    struct queue held; /* items whose pixels the stream has borrowed */
};

/* How many frames the look-ahead would hold, or 0 where a second reading is of no use. */
static int frames_ahead(const struct pipeline *pipeline)
{
    const struct video_input *input = pipeline->input;
    const sc_params *params = pipeline->job->params;
    if (input->source->is_pipe || input->still || !pipeline->read.reader.next.frame ||
        params->map || params->look != SC_LOOK_DEFAULT ||
        (params->temporal && params->temporal != SC_TEMPORAL_STEADY))
        return 0;
    /* A protected region may need seams at full size, which only its frame and mask can give. */
    if (frame_inputs_protect_any(pipeline->job->frame_inputs))
        return 0;
    sc_picture held = picture_shape(&pipeline->layout);
    /* A removal keeps a second picture for each frame. */
    if (params->removal)
        held.height *= 2;
    return sc_needs_foresight(&held, video_input_period_us(input));
}

/* Holding the frames spares the second reading, and gives the same pixels. */
static bool can_hold(const struct pipeline *pipeline, int frames)
{
    const sc_params *params = pipeline->job->params;
    /* Second fields wait for their maps, and then look ahead themselves. */
    const int copies =
        1 + (params->removal != NULL) + 2 * pipeline->read.reader.preparer.keeps_fields;
    const int64_t bytes = pipeline_frame_bytes(pipeline) * copies * frames;
    const char *megabytes = getenv("SEAMCARVE_HOLD_MB");
    if (megabytes && *megabytes)
        return bytes >> 20 < strtoll(megabytes, NULL, 10);
    /* A batch leaves a quarter of the free memory unused. Each job's share follows its threads. */
    const int64_t free_bytes = FFMIN(sc_available_memory(""), sc_available_address_space(""));
    const int cpus = (int)FFMIN(sc_cpu_count(), sc_cpu_quota(""));
    const int share = params->threads ? FFMIN(params->threads, cpus) : cpus;
    return free_bytes < INT64_MAX && bytes <= free_bytes / 4 / cpus * share;
}

bool analyse_stage_choose(struct pipeline *pipeline)
{
    const int frames = frames_ahead(pipeline);
    pipeline->frames_held = frames && can_hold(pipeline, frames) ? frames : 0;
    return pipeline->frames_held != frames;
}

/* Passes on the maps of the oldest pictures, until the stream has only `kept` left. */
static int forward_maps(struct pipeline *pipeline, size_t kept)
{
    struct analyse_stage *stage = pipeline->analyse;
    while (stage->held.length > kept) {
        const sc_result *result;
        const int status = sc_stream_pull(stage->stream, &result);
        if (status != SC_OK)
            return fail_library(&stage->file.reporter, status);
        item_free(queue_pop(&stage->held));
        frame_inputs_release(pipeline->job->frame_inputs);
        if (pipeline_push_map(pipeline, &pipeline->carve, result->map, result->map_size))
            return -1;
    }
    return 0;
}

/* Returns 1 after giving the stream a picture, 0 at the end, or -1. */
static int analyse_next(struct pipeline *pipeline)
{
    struct analyse_stage *stage = pipeline->analyse;
    struct pipeline_item *item;
    const int read = picture_reader_next(&stage->reader, pipeline, &item);
    if (!item)
        return read;
    av_frame_free(&item->second_field); /* the first field's map serves both */
    const sc_picture picture = picture_of_frame(item->source.frame, &pipeline->layout);
    /* The maps record the method, which depends on whether there is a ramp. */
    sc_frame frame = SC_FRAME(.picture = &picture, .ramp = pipeline->job->ramp ? SC_ZERO : 0);
    if (pipeline_push(pipeline, &stage->held, item) ||
        pipeline_attach(pipeline, &frame, &item->source))
        return -1;
    int status;
    while ((status = sc_stream_push_frame(stage->stream, &frame)) == SC_AGAIN)
        if (forward_maps(pipeline, stage->held.length - 1))
            return -1;
    return status == SC_OK ? 1 : fail_library(&stage->file.reporter, status);
}

int analyse_stage_open(struct pipeline *pipeline)
{
    struct analyse_stage *stage = pipeline->analyse = calloc(1, sizeof *stage);
    if (!stage)
        return fail_no_memory(pipeline->job->reporter);
    queue_init(&stage->held, QUEUE_UNBOUNDED, item_free);
    if (prescan_open(&stage->file, pipeline->input, PRESCAN_EXCERPT))
        return -1;
    /* Both readings must give the same pictures, whatever --crop and --fill have made of them. */
    struct video_input *input = stage->file.input;
    input->source->crop = pipeline->input->source->crop;
    input->stored = pipeline->input->stored;
    input->upright = pipeline->input->upright;

    sc_params params = reporter_adopt_params(input->reporter, pipeline->job->params, 0);
    params.analyses_only = true;
    params.views = 0;
    /* Every backend gives the same maps, and the device's memory is for the carving. */
    params.backend = SC_BACKEND_CPU;
    if (pipeline_open_stream(pipeline, &stage->stream, params) ||
        picture_reader_open(&stage->reader, input, pipeline->codec_threads))
        return -1;
    if (!stage->reader.next.frame)
        return fail_input(input->reporter, "changed while it was read");
    if (picture_reader_start(&stage->reader) || analyse_next(pipeline) < 0 ||
        forward_maps(pipeline, 0))
        return -1;
    reporter_log(pipeline->job->reporter, SC_LOG_INFO, "reading it twice, to look ahead");
    return 0;
}

int analyse_stage_run(struct pipeline *pipeline)
{
    int status;
    while ((status = analyse_next(pipeline)) > 0)
        if (forward_maps(pipeline, (size_t)pipeline_pictures_at_once(pipeline) - 1))
            return -1;
    return status ? -1 : forward_maps(pipeline, 0);
}

void analyse_stage_close(struct pipeline *pipeline)
{
    struct analyse_stage *stage = pipeline->analyse;
    if (!stage)
        return;
    struct media_report *report = pipeline->job->report;
    if (stage->stream) {
        const sc_stats *stats = sc_stream_stats(stage->stream);
        report->carving.analyse_ns += stats->analyse_ns;
        report->carving.search_ns += stats->search_ns;
        report->carving.apply_ns += stats->apply_ns;
        report->carving.searches += stats->searches;
    }
    sc_stream_close(stage->stream);
    queue_destroy(&stage->held);
    picture_reader_close(&stage->reader, report);
    prescan_close(&stage->file);
    free(stage);
}
