/* Frames in, frames out, in order, with several being carved at once. */
#include <stdlib.h>

#include "core/carver.h"
#include "core/pool.h"

struct frame {
    struct sc_task task; /* first, so that the task leads back here */
    struct sc_carver *carver;
    sc_picture source;
    sc_result result;
    sc_stats stats;
    int status;
};

struct sc_stream {
    struct sc_context context;
    sc_picture shape;
    struct sc_carver *carver;
    struct frame *ring;
    int capacity;
    int64_t pushed, pulled;
    bool flushed;
    int failure;
    sc_result result;
    sc_stats stats;
};

static struct frame *frame_at(const sc_stream *stream, int64_t number)
{
    return &stream->ring[number % stream->capacity];
}

static void carve_frame(struct sc_task *task)
{
    struct frame *frame = (struct frame *)task;
    frame->status =
        sc_carver_run(frame->carver, &frame->result.picture, &frame->source, &frame->stats);
}

static int start(sc_stream *stream, const struct sc_backend *backend)
{
    struct sc_context *context = &stream->context;
    stream->stats = (sc_stats){.backend = backend->name,
                               .simd = sc_simd_name(context->params.simd),
                               .threads = context->params.threads};
    stream->capacity = backend->frames_in_flight(context);
    if (!(stream->ring = calloc((size_t)stream->capacity, sizeof *stream->ring)))
        return sc_fail(context, SC_ENOMEM, "out of memory");
    return sc_carver_open(&stream->carver, context, backend);
}

int sc_stream_open(sc_stream **out, const sc_picture *shape, const sc_params *params)
{
    sc_stream *stream = calloc(1, sizeof *stream);
    *out = NULL;
    if (!stream)
        return SC_ENOMEM;
    stream->shape = *shape;
    int status = sc_context_init(&stream->context, shape, params);
    if (!status)
        status = start(stream, &sc_backend_cpu);
    if (status)
        sc_stream_close(stream);
    else
        *out = stream;
    return status;
}

int sc_stream_push(sc_stream *stream, const sc_picture *picture, int64_t time_us, void *tag)
{
    (void)time_us; /* the classic look treats every frame alone */
    struct sc_context *context = &stream->context;
    if (stream->failure)
        return stream->failure;
    const char *fault =
        stream->flushed ? "a frame came after the flush" : sc_frame_fault(picture, &stream->shape);
    if (fault)
        return stream->failure = sc_fail(context, SC_EINVAL, "%s", fault);
    if (stream->pushed - stream->pulled == stream->capacity)
        return SC_AGAIN;

    struct frame *frame = frame_at(stream, stream->pushed++);
    *frame = (struct frame){
        .task.run = carve_frame, .carver = stream->carver, .source = *picture, .result.tag = tag};
    if (context->params.frames == 1)
        sc_pool_defer(context->pool, &frame->task);
    else
        sc_pool_submit(context->pool, &frame->task);
    return SC_OK;
}

void sc_stream_flush(sc_stream *stream)
{
    stream->flushed = true;
}

int sc_stream_pull(sc_stream *stream, const sc_result **out)
{
    *out = NULL;
    if (stream->failure)
        return stream->failure;
    if (stream->pulled == stream->pushed)
        return stream->flushed ? SC_END : SC_AGAIN;

    struct frame *frame = frame_at(stream, stream->pulled++);
    sc_pool_wait(stream->context.pool, &frame->task);
    if (frame->status)
        return stream->failure = frame->status;
    stream->stats.frames++;
    stream->stats.analyse_ns += frame->stats.analyse_ns;
    stream->stats.search_ns += frame->stats.search_ns;
    stream->stats.apply_ns += frame->stats.apply_ns;
    stream->result = frame->result;
    *out = &stream->result;
    return SC_OK;
}

const sc_stats *sc_stream_stats(const sc_stream *stream)
{
    return &stream->stats;
}

void sc_stream_close(sc_stream *stream)
{
    if (!stream)
        return;
    stream->context.cancelled = true;
    for (; stream->pulled < stream->pushed; stream->pulled++) {
        struct frame *frame = frame_at(stream, stream->pulled);
        sc_pool_wait(stream->context.pool, &frame->task);
        sc_picture_free(frame->result.picture);
    }
    sc_carver_close(stream->carver);
    sc_context_destroy(&stream->context);
    free(stream->ring);
    free(stream);
}

int sc_carve(sc_picture **out, const sc_picture *source, const sc_params *params)
{
    sc_stream *stream;
    const sc_result *result = NULL;
    int status = sc_stream_open(&stream, source, params);
    if (!status) {
        stream->context.params.frames = 1;
        status = sc_stream_push(stream, source, 0, NULL);
    }
    if (!status) {
        sc_stream_flush(stream);
        status = sc_stream_pull(stream, &result);
    }
    *out = result ? result->picture : NULL;
    sc_stream_close(stream);
    return status;
}
