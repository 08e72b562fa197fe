/* One frame's place on the GPU: its buffers, its copies and the timing of both. After a failure
 * every function here does nothing, and `calls.status` says why. */
#ifndef SC_GPU_QUEUE_H
#define SC_GPU_QUEUE_H

#include "gpu/device.h"

/* What the work between two marks was. */
enum sc_phase {
    SC_PHASE_NONE,
    SC_PHASE_UPLOAD,
    SC_PHASE_ANALYSE,
    SC_PHASE_APPLY,
    SC_PHASE_DOWNLOAD
};

#define SC_MAX_MARKS 12
#define SC_MAX_DELIVERIES (SC_MAX_REDUCTIONS + 4)

struct sc_gpu_queue {
    struct sc_calls calls;
    struct sc_device *device;
    cudaStream_t stream;

    struct sc_mirror source_memory, result_memory, table_memory, order_memory, luma_memory;
    struct sc_cuda_buffer search_memory, selection_memory, position_memory;
    sc_picture source; /* on the device */
    struct sc_plane luma;
    struct sc_order order;

    /* Since the last wait. */
    struct sc_mark {
        cudaEvent_t event;
        enum sc_phase ends;
    } marks[SC_MAX_MARKS];
    int mark_count;
    struct sc_delivery {
        struct sc_plane to;
        const uint8_t *from; /* pinned */
        ptrdiff_t from_stride;
    } deliveries[SC_MAX_DELIVERIES];
    int delivery_count;
    sc_stats times;
};

/* Returns the event that happens when all that is queued so far is done. */
cudaEvent_t sc_queue_mark(struct sc_gpu_queue *queue, enum sc_phase ends);

/* Queues a copy of the first `size` bytes of a mirror. */
void sc_queue_send(struct sc_gpu_queue *queue, const struct sc_mirror *mirror, size_t size);
void sc_queue_fetch(struct sc_gpu_queue *queue, const struct sc_mirror *mirror, size_t size);

/* Queues a copy of a picture to queue->source. */
void sc_queue_upload(struct sc_gpu_queue *queue, const sc_picture *source);

/* At the next wait, `on_device`, which is part of a fetched mirror, is copied out to `to`. */
void sc_queue_deliver(struct sc_gpu_queue *queue, struct sc_plane to,
                      const struct sc_mirror *mirror, const struct sc_plane *on_device);

/* Waits for all that is queued, then makes the deliveries and adds up the times. */
void sc_queue_wait(struct sc_gpu_queue *queue);

/* As a backend's. */
int sc_queue_open(struct sc_queue **out, const struct sc_engine *engine);
int sc_queue_close(struct sc_queue *opaque);

static inline struct sc_gpu_queue *sc_gpu_queue(struct sc_queue *queue)
{
    return (struct sc_gpu_queue *)queue;
}

#endif
