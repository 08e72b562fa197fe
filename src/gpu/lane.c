#include "gpu/lane.h"

#include <stdlib.h>
#include <string.h>

#include "core/buffer.h"

int sc_lane_open(struct sc_lane **out, const struct sc_engine *engine)
{
    struct sc_gpu_lane *lane = calloc(1, sizeof *lane);
    *out = (struct sc_lane *)lane;
    if (!lane)
        return SC_EDEVICE_FULL;
    lane->calls.context = engine->context;
    lane->device = engine->device;
    lane->stream = lane->device->streams[lane->device->next_stream++ % SC_LANE_STREAMS];
    return SC_OK;
}

int sc_lane_close(struct sc_lane *opaque)
{
    struct sc_gpu_lane *lane = sc_gpu_lane(opaque);
    struct sc_calls calls = {lane->calls.context, SC_OK};
    if (lane->mark_count || lane->calls.status)
        SC_ALWAYS(&calls, cudaStreamSynchronize, lane->stream);
    for (int i = 0; i < SC_MOST_MARKS; i++)
        if (lane->marks[i].event)
            SC_ALWAYS(&calls, cudaEventDestroy, lane->marks[i].event);
    sc_free_mirror(&calls, &lane->source_memory);
    sc_free_mirror(&calls, &lane->result_memory);
    sc_free_mirror(&calls, &lane->table_memory);
    sc_free_mirror(&calls, &lane->order_memory);
    sc_free_mirror(&calls, &lane->luma_memory);
    sc_free_device(&calls, &lane->search_memory);
    sc_free_device(&calls, &lane->map_memory);
    sc_free_device(&calls, &lane->position_memory);
    free(lane);
    return calls.status;
}

cudaEvent_t sc_lane_mark(struct sc_gpu_lane *lane, enum sc_phase ends)
{
    if (lane->calls.status)
        return NULL;
    SC_ASSUME(lane->mark_count < SC_MOST_MARKS);
    struct sc_mark *mark = &lane->marks[lane->mark_count++];
    /* Hundreds of threads wait on these, so they must sleep rather than spin. */
    if (!mark->event)
        SC_TRY(&lane->calls, cudaEventCreateWithFlags, &mark->event, cudaEventBlockingSync);
    SC_TRY(&lane->calls, cudaEventRecord, mark->event, lane->stream);
    mark->ends = ends;
    return mark->event;
}

void sc_lane_send(struct sc_gpu_lane *lane, const struct sc_mirror *mirror, size_t size)
{
    sc_lane_mark(lane, SC_PHASE_NONE);
    SC_TRY(&lane->calls, cudaMemcpyAsync, mirror->device.data, mirror->pinned.data, size,
           cudaMemcpyHostToDevice, lane->stream);
    sc_lane_mark(lane, SC_PHASE_UPLOAD);
}

void sc_lane_fetch(struct sc_gpu_lane *lane, const struct sc_mirror *mirror, size_t size)
{
    SC_TRY(&lane->calls, cudaMemcpyAsync, mirror->pinned.data, mirror->device.data, size,
           cudaMemcpyDeviceToHost, lane->stream);
    sc_lane_mark(lane, SC_PHASE_DOWNLOAD);
}

void sc_lane_upload(struct sc_gpu_lane *lane, const sc_picture *source)
{
    sc_picture pinned = lane->source = *source;
    size_t size = sc_picture_lay_out(&pinned, NULL);
    sc_reserve_mirror(&lane->calls, &lane->source_memory, size);
    if (lane->calls.status)
        return;
    int64_t start = sc_clock_ns();
    sc_picture_lay_out(&lane->source, lane->source_memory.device.data);
    sc_picture_lay_out(&pinned, lane->source_memory.pinned.data);
    sc_picture_copy(&pinned, source);
    lane->times.upload_ns += sc_clock_ns() - start;
    sc_lane_send(lane, &lane->source_memory, size);
}

void sc_lane_deliver(struct sc_gpu_lane *lane, struct sc_plane to, const struct sc_mirror *mirror,
                     const struct sc_plane *on_device)
{
    if (!lane->calls.status)
        lane->deliveries[lane->delivery_count++] = (struct sc_delivery){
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

void sc_lane_wait(struct sc_gpu_lane *lane)
{
    const struct sc_mark *marks = lane->marks;
    if (lane->mark_count)
        SC_TRY(&lane->calls, cudaEventSynchronize, marks[lane->mark_count - 1].event);
    for (int i = 1; i < lane->mark_count; i++) {
        float ms = 0;
        if (marks[i].ends != SC_PHASE_NONE)
            SC_TRY(&lane->calls, cudaEventElapsedTime, &ms, marks[i - 1].event, marks[i].event);
        add_time(&lane->times, marks[i].ends, (int64_t)(ms * 1e6f));
    }
    if (lane->calls.status)
        return;

    int64_t start = sc_clock_ns();
    for (int i = 0; i < lane->delivery_count; i++) {
        const struct sc_delivery *delivery = &lane->deliveries[i];
        for (int y = 0; y < delivery->to.height; y++)
            memcpy(sc_plane_row(&delivery->to, y), delivery->from + y * delivery->from_stride,
                   (size_t)delivery->to.width * delivery->to.pixel_size);
    }
    lane->times.download_ns += sc_clock_ns() - start;
    lane->mark_count = lane->delivery_count = 0;
}
