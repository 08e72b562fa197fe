/* One frame's place on the GPU: its buffers, its copies and the timing of both. After a failure
 * every function here does nothing, and `calls.status` says why. */
#ifndef SC_GPU_LANE_H
#define SC_GPU_LANE_H

#include "gpu/device.h"

/* What the work between two marks was. */
enum sc_phase {
    SC_PHASE_NONE,
    SC_PHASE_UPLOAD,
    SC_PHASE_ANALYSE,
    SC_PHASE_APPLY,
    SC_PHASE_DOWNLOAD
};

#define SC_MOST_MARKS 12
#define SC_MOST_DELIVERIES (SC_MOST_REDUCTIONS + 4)

struct sc_gpu_lane {
    struct sc_calls calls;
    struct sc_device *device;
    cudaStream_t stream;

    struct sc_mirror source_memory, result_memory, table_memory, order_memory, luma_memory;
    struct sc_cuda_buffer search_memory, map_memory, position_memory;
    sc_picture source; /* on the device */
    struct sc_plane luma;
    struct sc_order order;

    /* Since the last wait. */
    struct sc_mark {
        cudaEvent_t event;
        enum sc_phase ends;
    } marks[SC_MOST_MARKS];
    int mark_count;
    struct sc_delivery {
        struct sc_plane to;
        const uint8_t *from; /* pinned */
        ptrdiff_t from_stride;
    } deliveries[SC_MOST_DELIVERIES];
    int delivery_count;
    sc_stats times;
};

/* Returns the event that happens when all that is queued so far is done. */
cudaEvent_t sc_lane_mark(struct sc_gpu_lane *lane, enum sc_phase ends);

/* Queues a copy of the first `size` bytes of a mirror. */
void sc_lane_send(struct sc_gpu_lane *lane, const struct sc_mirror *mirror, size_t size);
void sc_lane_fetch(struct sc_gpu_lane *lane, const struct sc_mirror *mirror, size_t size);

/* Queues a copy of a picture to lane->source. */
void sc_lane_upload(struct sc_gpu_lane *lane, const sc_picture *source);

/* At the next wait, `on_device`, which is part of a fetched mirror, is copied out to `to`. */
void sc_lane_deliver(struct sc_gpu_lane *lane, struct sc_plane to, const struct sc_mirror *mirror,
                     const struct sc_plane *on_device);

/* Waits for all that is queued, then makes the deliveries and adds up the times. */
void sc_lane_wait(struct sc_gpu_lane *lane);

/* As a backend's. */
int sc_lane_open(struct sc_lane **out, const struct sc_engine *engine);
int sc_lane_close(struct sc_lane *opaque);

static inline struct sc_gpu_lane *sc_gpu_lane(struct sc_lane *lane)
{
    return (struct sc_gpu_lane *)lane;
}

#endif
