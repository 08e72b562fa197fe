/* Frames in, frames out, in order, with several being worked on at once.
 *
 * A frame on its own is one task. A steady frame is analysed when it is pushed, planned by the
 * caller's thread once enough later frames are in, and then rendered. */
#include <stdlib.h>

#include "core/backend/choice.h"
#include "core/frame.h"
#include "core/settings.h"
#include "core/util/thread_pool.h"

/* The size of sc_frame in the first release. */
#define OLDEST_FRAME_SIZE (offsetof(sc_frame, ramp) + sizeof(int64_t))

struct frame {
    struct sc_task task; /* first, so that the task leads back here */
    struct sc_workers *workers;
    struct sc_frame_state state;
    bool is_prepared, is_queued;
    struct sc_analysis *analysis; /* NULL for a frame on its own */
    struct sc_plan *plans;        /* NULL until it is planned */
    int elapsed_us;               /* since the frame before; -1 for a frame on its own */
    sc_stats stats;
    int64_t cpu_ns; /* the processor time of its last task */
    int status;
};

struct sc_stream {
    struct sc_context context;
    struct sc_dispatch dispatch;
    struct sc_workers workers;
    struct frame *ring;
    int in_flight, capacity;

    struct sc_timeline *timeline; /* NULL unless it is steady */
    struct sc_plan *plans;        /* for each size of the frames in flight */
    char *tracks;                 /* the planner's state for each size */
    struct sc_removal_memory removal;

    /* Counts of frames. A known one was pushed or foreseen; a ready one needs no further input; a
     * started one has its last task. */
    int64_t known, pushed, ready, analysed, started, pulled;
    bool knows_all, flushed;
    int failure;
    struct sc_report *report; /* of the frame that was pulled last */
    sc_stats stats;
    struct sc_outcome_tally outcomes[SC_MOST_SIZES];
};

static struct frame *frame_at(const sc_stream *stream, int64_t number)
{
    return &stream->ring[number % stream->capacity];
}

static void work_on_frame(struct sc_task *task)
{
    struct frame *frame = (struct frame *)task;
    struct sc_worker *worker;
    if ((frame->status = sc_workers_take(frame->workers, &worker, &frame->stats)))
        return;
    const int64_t cpu_before = sc_thread_cpu_ns();
    int status = frame->is_prepared ? SC_OK : sc_frame_prepare(worker, &frame->state, NULL);
    frame->is_prepared = true;
    bool is_first_pass = frame->analysis && !frame->plans;
    if (!status && is_first_pass)
        status = sc_frame_analyse(worker, &frame->state, frame->analysis);
    if (!status && (!is_first_pass || worker->context->params.analyses_only))
        status = sc_frame_carve(worker, &frame->state, frame->analysis, frame->plans);
    frame->status = status;
    frame->cpu_ns = sc_thread_cpu_ns() - cpu_before;
    sc_workers_give_back(worker);
    if (is_first_pass && !frame->workers->context->params.analyses_only)
        sc_dispatch_hold(frame->workers->dispatch, &frame->state.resident);
    else
        sc_dispatch_drop(frame->workers->dispatch, &frame->state.resident);
}

static void queue_frame(sc_stream *stream, struct frame *frame)
{
    frame->is_queued = true;
    /* A photo is about to be waited for, so no thread is started for it. */
    sc_thread_pool_submit(stream->context.pool, &frame->task, stream->context.params.frames != 1);
}

static int start(sc_stream *stream)
{
    struct sc_context *context = &stream->context;
    int status = sc_choose_backend(&stream->dispatch, context);
    if (status)
        return status;
    stream->stats = (sc_stats){.simd = sc_simd_name(context->params.simd),
                               .threads = context->params.threads,
                               .method = sc_seeks_subject(context) ? "warp" : "classic"};
    sc_describe_backend(&stream->dispatch, &stream->stats);
    stream->capacity = stream->in_flight = stream->dispatch.most_in_flight;
    if (context->params.temporal == SC_TEMPORAL_STEADY) {
        /* The ring holds twice the frames in flight, so that analysis runs ahead of planning. */
        stream->capacity =
            2 * stream->in_flight + (context->params.analyses_only ? 0 : context->frames_ahead);
        stream->timeline = sc_timeline_create(context, stream->capacity);
        stream->plans =
            malloc((size_t)stream->in_flight * context->size_count * sizeof *stream->plans);
        stream->tracks = calloc((size_t)context->size_count, sc_track_size());
        if (!stream->timeline || !stream->plans || !stream->tracks)
            return sc_no_memory(context);
    }
    stream->ring = malloc((size_t)stream->capacity * sizeof *stream->ring);
    return stream->ring ? SC_OK : sc_no_memory(context);
}

static int open_stream(sc_stream **out, const sc_picture *shape, const sc_params *params,
                       bool is_photo, const sc_picture *target)
{
    sc_stream *stream = calloc(1, sizeof *stream);
    *out = NULL;
    if (!stream)
        return SC_ENOMEM;
    sc_workers_init(&stream->workers, &stream->context, &stream->dispatch);
    int status = sc_context_init(&stream->context, shape, params);
    sc_params *own = &stream->context.params;
    if (target && !own->width && !own->height && !own->size_count) {
        own->width = target->width;
        own->height = target->height;
    }
    if (is_photo)
        own->frames = 1;
    if (!status)
        status = sc_settle_sizes(&stream->context);
    if (!status)
        status = start(stream);
    if (status)
        sc_stream_close(stream);
    else
        *out = stream;
    return status;
}

int sc_stream_open(sc_stream **out, const sc_picture *shape, const sc_params *params)
{
    return open_stream(out, shape, params, false, NULL);
}

static int take_frame(sc_stream *stream, struct frame *frame, const sc_frame *given)
{
    struct sc_context *context = &stream->context;
    sc_frame known;
    if (given->size < OLDEST_FRAME_SIZE)
        return sc_fail(context, SC_EINVAL, "a frame was not made by SC_FRAME()");
    if (!sc_adopt_struct(&known, sizeof known, given, given->size))
        return sc_fail(context, SC_EUNSUPPORTED, "a frame needs a newer libseamcarve");
    if (!stream->pushed)
        sc_settle_method(context, known.ramp && known.ramp != SC_RAMP_FULL);
    int status = sc_frame_init(&frame->state, context, &known);
    const bool removes =
        context->removed_seams || (context->fills_holes && context->params.frames != 1);
    if (status || !stream->timeline || !removes || context->params.map)
        return status;

    /* In steady video each removal depends on the last, so it runs on the caller's thread. */
    struct sc_worker *worker;
    if ((status = sc_workers_take(&stream->workers, &worker, &frame->stats)))
        return status;
    status = sc_frame_prepare(worker, &frame->state, &stream->removal);
    frame->is_prepared = true;
    sc_workers_give_back(worker);
    return status;
}

static struct frame *add_frame(sc_stream *stream)
{
    struct frame *frame = frame_at(stream, stream->known++);
    *frame =
        (struct frame){.task.run = work_on_frame, .workers = &stream->workers, .elapsed_us = -1};
    return frame;
}

static bool is_full(const sc_stream *stream)
{
    int64_t held = stream->known - stream->pulled;
    return held == stream->capacity ||
           (!stream->timeline && held >= stream->dispatch.frames_in_flight);
}

/* Whether all the later frames that planning this one needs are known. */
static bool has_lookahead(const sc_stream *stream, int64_t number)
{
    return !stream->timeline || stream->knows_all ||
           sc_timeline_horizon(stream->timeline, number) <= stream->known;
}

static void count_ready(sc_stream *stream)
{
    if (!stream->timeline || stream->context.params.analyses_only)
        stream->started = stream->ready = stream->pushed;
    while (stream->ready < stream->pushed && has_lookahead(stream, stream->ready))
        stream->ready++;
}

int sc_stream_foresee(sc_stream *stream, const void *map, size_t map_size)
{
    struct sc_context *context = &stream->context;
    if (stream->failure)
        return stream->failure;
    if (!context->params.map || stream->flushed)
        return stream->failure = sc_fail(context, SC_EINVAL,
                                         "a map was foreseen after the flush, or by a stream that "
                                         "was opened without one");
    if (map && (is_full(stream) ||
                (stream->known > stream->pushed && has_lookahead(stream, stream->pushed))))
        return SC_AGAIN;
    stream->knows_all = !map;
    if (map) {
        struct frame *frame = add_frame(stream);
        if ((stream->failure = sc_frame_read_map(&frame->state, context, map, map_size)))
            return stream->failure;
        if (stream->timeline) {
            frame->analysis = sc_timeline_add(stream->timeline, frame->state.time_us);
            stream->failure = sc_frame_recall(&frame->state, context, frame->analysis);
        }
    }
    if (!stream->failure)
        count_ready(stream);
    return stream->failure;
}

int sc_stream_push_frame(sc_stream *stream, const sc_frame *frame)
{
    if (stream->failure)
        return stream->failure;
    bool is_foreseen = stream->pushed < stream->known;
    if (stream->flushed || (stream->knows_all && !is_foreseen))
        return stream->failure = sc_fail(&stream->context, SC_EINVAL, "a frame came after the %s",
                                         stream->flushed ? "flush" : "last map");
    if ((!is_foreseen && is_full(stream)) ||
        stream->ready - stream->pulled >= 2 * stream->in_flight)
        return SC_AGAIN;

    struct frame *slot = is_foreseen ? frame_at(stream, stream->pushed) : add_frame(stream);
    if ((stream->failure = take_frame(stream, slot, frame)))
        return stream->failure;
    stream->pushed++;
    if (stream->timeline && !is_foreseen)
        slot->analysis = sc_timeline_add(stream->timeline, slot->state.time_us);
    count_ready(stream);
    if (!stream->timeline || !is_foreseen)
        queue_frame(stream, slot);
    return SC_OK;
}

int sc_stream_push(sc_stream *stream, const sc_picture *picture, int64_t time_us, void *tag)
{
    return sc_stream_push_frame(stream,
                                &SC_FRAME(.picture = picture, .time_us = time_us, .tag = tag));
}

void sc_stream_flush(sc_stream *stream)
{
    if (stream->context.misses_removal && !stream->flushed && !stream->failure)
        sc_log(&stream->context, SC_LOG_WARNING,
               "the region is not removed, since the seam map was saved without a removal");
    stream->flushed = stream->knows_all = true;
    stream->ready = stream->pushed;
}

static int wait_for_frame(sc_stream *stream, int64_t number)
{
    struct frame *frame = frame_at(stream, number);
    if (frame->is_queued)
        sc_thread_pool_wait(stream->context.pool, &frame->task);
    return frame->status;
}

static int plan_next_frame(sc_stream *stream)
{
    int status = SC_OK;
    int64_t horizon = sc_timeline_horizon(stream->timeline, stream->started);
    while (!status && stream->analysed < horizon && stream->analysed < stream->pushed)
        status = wait_for_frame(stream, stream->analysed++);

    /* Planning is timed as a whole, searches included. */
    struct sc_worker *worker;
    sc_stats parts = {0};
    if (status || (status = sc_workers_take(&stream->workers, &worker, &parts)))
        return status;
    struct frame *frame = frame_at(stream, stream->started);
    struct sc_plan *plans =
        stream->plans + stream->started % stream->in_flight * stream->context.size_count;
    int64_t start = sc_clock_ns();
    struct sc_lookahead ahead;
    frame->state.is_only_frame = stream->knows_all && stream->known == 1;
    sc_timeline_look_ahead(stream->timeline, stream->started, frame->state.is_only_frame, &ahead);
    for (int i = 0; i < stream->context.size_count && !status; i++)
        status = sc_plan_frame(worker, &plans[i], i, &ahead,
                               (struct sc_track *)(stream->tracks + i * sc_track_size()));
    frame->stats.search_ns += sc_clock_ns() - start;
    sc_workers_give_back(worker);
    if (status)
        return status;
    frame->plans = plans;
    frame->elapsed_us = ahead.is_alone ? -1 : ahead.elapsed;
    stream->started++;
    queue_frame(stream, frame);
    return SC_OK;
}

static void count_outcomes(sc_stream *stream, const struct frame *frame)
{
    stream->stats.frames++;
    if (stream->context.params.analyses_only)
        return;
    for (int i = 0; i < stream->context.size_count; i++) {
        const struct sc_size_report *size = &stream->report->sizes[i];
        sc_tally_outcome(&stream->outcomes[i], size->outcome);
        sc_warn_of_faults(&stream->context, &stream->outcomes[i], &size->layout, frame->elapsed_us);
    }
    const sc_outcome *first = &stream->outcomes[0].mean;
    stream->stats.method = first->method;
    stream->stats.window = first->window;
    stream->stats.distortion = first->distortion;
}

int sc_stream_pull(sc_stream *stream, const sc_result **out)
{
    *out = NULL;
    while (!stream->failure && stream->started < stream->ready &&
           stream->started - stream->pulled < stream->in_flight)
        stream->failure = plan_next_frame(stream);
    if (stream->failure)
        return stream->failure;
    bool has_frame = stream->pulled < stream->started;
    if (has_frame)
        stream->failure = wait_for_frame(stream, stream->pulled);
    if (has_frame && !stream->failure)
        sc_review_backend(&stream->dispatch, stream->pulled + 1,
                          frame_at(stream, stream->pulled)->cpu_ns);
    /* A device can report a fault as late as its release, which must not pass unseen. */
    if (!stream->failure && stream->flushed && stream->pulled + has_frame == stream->pushed)
        stream->failure = sc_leave_device(&stream->dispatch);
    sc_describe_backend(&stream->dispatch, &stream->stats);
    if (stream->failure)
        return stream->failure;
    if (!has_frame)
        return stream->flushed ? SC_END : SC_AGAIN;

    struct frame *frame = frame_at(stream, stream->pulled++);
    sc_report_free(stream->report, true);
    stream->report = frame->state.report;
    count_outcomes(stream, frame);
    sc_move_times(&stream->stats, &frame->stats);
    *out = &stream->report->result;
    return SC_OK;
}

const sc_stats *sc_stream_stats(const sc_stream *stream)
{
    return &stream->stats;
}

const sc_outcome *sc_stream_outcome(const sc_stream *stream, int size_index)
{
    const bool exists = size_index >= 0 && size_index < stream->context.size_count;
    return exists && stream->outcomes[size_index].frames ? &stream->outcomes[size_index].mean
                                                         : NULL;
}

void sc_stream_close(sc_stream *stream)
{
    if (!stream)
        return;
    stream->context.cancelled = true;
    for (; stream->pulled < stream->known; stream->pulled++) {
        wait_for_frame(stream, stream->pulled);
        struct sc_frame_state *state = &frame_at(stream, stream->pulled)->state;
        sc_dispatch_drop(&stream->dispatch, &state->resident);
        sc_frame_clear(state);
    }
    sc_workers_destroy(&stream->workers);
    sc_close_backend(&stream->dispatch);
    sc_context_destroy(&stream->context);
    free(stream->timeline);
    free(stream->tracks);
    sc_removal_memory_free(&stream->removal);
    free(stream->plans);
    sc_report_free(stream->report, true);
    free(stream->ring);
    free(stream);
}

static int carve_photo(sc_picture **out, const sc_picture *target, const sc_picture *source,
                       const sc_params *params)
{
    sc_stream *stream;
    const sc_result *result = NULL;
    int status = open_stream(&stream, source, params, true, target);
    if (!status) {
        stream->context.params.views = 0;
        stream->context.params.saves_maps = 0;
        stream->context.params.analyses_only = 0;
        stream->context.size_count = 1;
        status = sc_stream_push_frame(stream, &SC_FRAME(.picture = source, .targets = target));
    }
    if (!status) {
        sc_stream_flush(stream);
        status = sc_stream_pull(stream, &result);
    }
    *out = result ? result->picture : NULL;
    sc_stream_close(stream);
    return status;
}

int sc_carve(sc_picture **out, const sc_picture *source, const sc_params *params)
{
    return carve_photo(out, NULL, source, params);
}

int sc_carve_into(const sc_picture *target, const sc_picture *source, const sc_params *params)
{
    sc_picture *none;
    return carve_photo(&none, target, source, params);
}
