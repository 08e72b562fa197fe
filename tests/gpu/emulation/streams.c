/* Streams and events. Work runs as late as CUDA allows: only when a synchronisation needs it, so
 * that a missing wait gives wrong bytes every time. */
#include <stdlib.h>
#include <string.h>

#include "device.h"
#include "grid.h"

/* Work is numbered in the order it was queued. A ticket stands for that piece and all before it in
 * its stream; 0 stands for nothing. */
typedef long ticket;

struct work {
    struct work *next;
    ticket number;
    enum { MARK, COPY, LAUNCH } kind;
    union {
        struct {
            void *to;
            const void *from;
            size_t size;
            enum cudaMemcpyKind kind;
        } copy;
        struct emulated_grid grid;
    };
    _Alignas(16) char argument[];
};

struct emulated_stream {
    struct emulated_stream *next;
    struct work *first, *last;
};

struct emulated_event {
    ticket recorded;
    bool timed, sleeps;
};

static struct emulated_stream *streams;
static ticket last_ticket;

static struct work *queue(cudaStream_t stream, struct work contents, size_t argument_size)
{
    if (!stream)
        misuse("the default stream would serialise the others");
    struct work *work = zeroed_or_abort(sizeof *work + argument_size);
    *work = contents;
    work->number = ++last_ticket;
    *(stream->first ? &stream->last->next : &stream->first) = work;
    return stream->last = work;
}

/* NULL once the work is done. */
static cudaStream_t stream_holding(ticket number)
{
    for (cudaStream_t stream = streams; stream; stream = stream->next)
        for (const struct work *work = stream->first; work; work = work->next)
            if (work->number == number)
                return stream;
    return NULL;
}

static void perform(const struct work *work)
{
    if (work->kind == LAUNCH) {
        emulated_run_grid(&work->grid);
    } else if (work->kind == COPY && work->copy.size) {
        memcpy(work->copy.to, work->copy.from, work->copy.size);
        if (cuda_emulation.corrupt && work->copy.kind == cudaMemcpyDeviceToHost)
            *(uint8_t *)work->copy.to ^= 1;
    }
}

static void finish(cudaStream_t stream, ticket number)
{
    while (stream->first && stream->first->number <= number) {
        struct work *work = stream->first;
        stream->first = work->next;
        if (!device_is_lost())
            perform(work);
        free(work);
    }
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *out, unsigned flags)
{
    (void)flags;
    cudaError_t error = begin_call(__func__);
    if (!error) {
        *out = zeroed_or_abort(sizeof **out);
        (*out)->next = streams;
        streams = *out;
        cuda_emulation.live_objects++;
    }
    return end_call(error);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    cudaError_t error = begin_call(__func__);
    cudaStream_t *link = &streams;
    while (*link && *link != stream)
        link = &(*link)->next;
    if (!*link)
        misuse("destroying a stream that does not exist");
    finish(stream, last_ticket);
    *link = stream->next;
    free(stream);
    cuda_emulation.live_objects--;
    return end_call(error);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    cudaError_t error = begin_call(__func__);
    if (!error)
        finish(stream, last_ticket);
    return end_call(error);
}

/* CUDA accepts pageable memory too, but then the copy may block. */
static void check_copy(const void *to, const void *from, size_t size, enum cudaMemcpyKind kind)
{
    if (kind_of_memory(from, size) !=
        (kind == cudaMemcpyHostToDevice ? PINNED_MEMORY : DEVICE_MEMORY))
        misuse("copying %zu bytes from the wrong kind of memory, or past its end", size);
    if (kind_of_memory(to, size) !=
        (kind == cudaMemcpyDeviceToHost ? PINNED_MEMORY : DEVICE_MEMORY))
        misuse("copying %zu bytes to the wrong kind of memory, or past its end", size);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    cudaError_t error = begin_call(__func__);
    if (!error) {
        check_copy(to, from, size, kind);
        cuda_emulation.bytes_up += kind == cudaMemcpyHostToDevice ? size : 0;
        cuda_emulation.bytes_down += kind == cudaMemcpyDeviceToHost ? size : 0;
        queue(stream, (struct work){.kind = COPY, .copy = {to, from, size, kind}}, 0);
    }
    return end_call(error);
}

cudaError_t emulated_launch(const struct emulated_grid *grid, cudaStream_t stream)
{
    cudaError_t error = begin_call("cudaLaunchKernel");
    if (!grid->blocks || grid->blocks > INT32_MAX || !grid->threads ||
        grid->threads > EMULATED_MAX_THREADS)
        misuse("launching %u blocks of %u threads", grid->blocks, grid->threads);
    if (!error) {
        struct work *work =
            queue(stream, (struct work){.kind = LAUNCH, .grid = *grid}, grid->argument_size);
        work->grid.argument = memcpy(work->argument, grid->argument, grid->argument_size);
        spoil_host_addresses(work->argument, grid->argument_size);
        cuda_emulation.launches++;
    }
    return end_call(error);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *out, unsigned flags)
{
    cudaError_t error = begin_call(__func__);
    if (!error) {
        *out = zeroed_or_abort(sizeof **out);
        (*out)->timed = !(flags & cudaEventDisableTiming);
        (*out)->sleeps = flags & cudaEventBlockingSync;
        cuda_emulation.live_objects++;
    }
    return end_call(error);
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    cudaError_t error = begin_call(__func__);
    if (!event)
        misuse("destroying an event that does not exist");
    free(event);
    cuda_emulation.live_objects--;
    return end_call(error);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    cudaError_t error = begin_call(__func__);
    if (!error) {
        event->recorded = queue(stream, (struct work){.kind = MARK}, 0)->number;
    }
    return end_call(error);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    cudaError_t error = begin_call(__func__);
    if (!event->recorded || !event->sleeps)
        misuse("waiting for an event that is unrecorded, or would keep a core spinning");
    cudaStream_t stream = stream_holding(event->recorded);
    if (!error && stream)
        finish(stream, event->recorded);
    return end_call(error);
}

static bool has_time(cudaEvent_t event)
{
    return event->timed && event->recorded && !stream_holding(event->recorded);
}

/* Pretends that each piece of work takes a millisecond. */
cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end)
{
    cudaError_t error = begin_call(__func__);
    if (!error) {
        if (!has_time(start) || !has_time(end))
            misuse("timing an event that is untimed, unrecorded or not yet reached");
        *milliseconds = (float)(end->recorded - start->recorded);
    }
    return end_call(error);
}
