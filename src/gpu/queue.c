#include "gpu/queue.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/buffer.h"

int sc_queue_open(struct sc_queue **out, const struct sc_engine *engine)
{
    struct sc_gpu_queue *queue = calloc(1, sizeof *queue);
    *out = (struct sc_queue *)queue;
    if (!queue)
        return SC_EDEVICE_FULL;
    queue->calls.context = engine->context;
    queue->device = engine->device;
    queue->stream = queue->device->streams[queue->device->next_stream++ % SC_QUEUE_STREAMS];
    return SC_OK;
}

int sc_queue_close(struct sc_queue *opaque)
{
    struct sc_gpu_queue *queue = sc_gpu_queue(opaque);
    struct sc_calls calls = {queue->calls.context, SC_OK};
    if (queue->mark_count || queue->calls.status)
        SC_ALWAYS(&calls, cudaStreamSynchronize, queue->stream);
    for (int i = 0; i < SC_MAX_MARKS; i++)
        if (queue->marks[i].event)
            SC_ALWAYS(&calls, cudaEventDestroy, queue->marks[i].event);
    sc_free_mirror(&calls, &queue->source_memory);
    sc_free_mirror(&calls, &queue->result_memory);
    sc_free_mirror(&calls, &queue->table_memory);
    sc_free_mirror(&calls, &queue->order_memory);
    sc_free_mirror(&calls, &queue->luma_memory);
    sc_free_device(&calls, &queue->search_memory);
    sc_free_device(&calls, &queue->selection_memory);
    sc_free_device(&calls, &queue->position_memory);
    free(queue);
    return calls.status;
}

cudaEvent_t sc_queue_mark(struct sc_gpu_queue *queue, enum sc_phase ends)
{
    if (queue->calls.status)
        return NULL;
    SC_ASSUME(queue->mark_count < SC_MAX_MARKS);
    struct sc_mark *mark = &queue->marks[queue->mark_count++];
    /* Hundreds of threads wait on these, so they must sleep rather than spin. */
    if (!mark->event)
        SC_TRY(&queue->calls, cudaEventCreateWithFlags, &mark->event, cudaEventBlockingSync);
    SC_TRY(&queue->calls, cudaEventRecord, mark->event, queue->stream);
    mark->ends = ends;
    return mark->event;
}

void sc_queue_send(struct sc_gpu_queue *queue, const struct sc_mirror *mirror, size_t size)
{
    sc_queue_mark(queue, SC_PHASE_NONE);
    SC_TRY(&queue->calls, cudaMemcpyAsync, mirror->device.data, mirror->pinned.data, size,
           cudaMemcpyHostToDevice, queue->stream);
    sc_queue_mark(queue, SC_PHASE_UPLOAD);
}

void sc_queue_fetch(struct sc_gpu_queue *queue, const struct sc_mirror *mirror, size_t size)
{
    SC_TRY(&queue->calls, cudaMemcpyAsync, mirror->pinned.data, mirror->device.data, size,
           cudaMemcpyDeviceToHost, queue->stream);
    sc_queue_mark(queue, SC_PHASE_DOWNLOAD);
}

void sc_queue_upload(struct sc_gpu_queue *queue, const sc_picture *source)
{
    sc_picture pinned = queue->source = *source;
    size_t size = sc_picture_lay_out(&pinned, NULL);
    sc_reserve_mirror(&queue->calls, &queue->source_memory, size);
    if (queue->calls.status)
        return;
    int64_t start = sc_clock_ns();
    sc_picture_lay_out(&queue->source, queue->source_memory.device.data);
    sc_picture_lay_out(&pinned, queue->source_memory.pinned.data);
    sc_picture_copy(&pinned, source);
    queue->times.upload_ns += sc_clock_ns() - start;
    sc_queue_send(queue, &queue->source_memory, size);
}

void sc_queue_deliver(struct sc_gpu_queue *queue, struct sc_plane to,
                      const struct sc_mirror *mirror, const struct sc_plane *on_device)
{
    if (!queue->calls.status)
        queue->deliveries[queue->delivery_count++] = (struct sc_delivery){
            to, mirror->pinned.data + (on_device->data - mirror->device.data), on_device->stride};
}

static void add_time(sc_stats *times, enum sc_phase phase, int64_t ns)
{
    times->upload_ns += phase == SC_PHASE_UPLOAD ? ns : 0;
    times->analyse_ns += phase == SC_PHASE_ANALYSE ? ns : 0;
    times->apply_ns += phase == SC_PHASE_APPLY ? ns : 0;
    times->kernel_ns += phase == SC_PHASE_ANALYSE || phase == SC_PHASE_APPLY ? ns : 0;
    times->download_ns += phase == SC_PHASE_DOWNLOAD ? ns : 0;
}

void sc_queue_wait(struct sc_gpu_queue *queue)
{
    const struct sc_mark *marks = queue->marks;
    if (queue->mark_count)
        SC_TRY(&queue->calls, cudaEventSynchronize, marks[queue->mark_count - 1].event);
    for (int i = 1; i < queue->mark_count; i++) {
        float ms = 0;
        if (marks[i].ends != SC_PHASE_NONE)
            SC_TRY(&queue->calls, cudaEventElapsedTime, &ms, marks[i - 1].event, marks[i].event);
        add_time(&queue->times, marks[i].ends, (int64_t)(ms * 1e6f));
    }
    if (queue->calls.status)
        return;

    int64_t start = sc_clock_ns();
    for (int i = 0; i < queue->delivery_count; i++) {
        const struct sc_delivery *delivery = &queue->deliveries[i];
        for (int y = 0; y < delivery->to.height; y++)
            memcpy(sc_plane_row(&delivery->to, y), delivery->from + y * delivery->from_stride,
                   (size_t)delivery->to.width * delivery->to.pixel_size);
    }
    queue->times.download_ns += sc_clock_ns() - start;
    queue->mark_count = queue->delivery_count = 0;
}
