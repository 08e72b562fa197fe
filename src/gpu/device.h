/* The GPU itself: its streams, its memory, and the checking of calls. */
#ifndef SC_GPU_DEVICE_H
#define SC_GPU_DEVICE_H

#include "core/backend/backend.h"
#include "gpu/driver.h"
#include "gpu/kernels.h"

/* A device has eight hardware queues unless the environment asks for more, and streams that share
 * one hold each other up. So queues share these, and the searches have one more. */
#define SC_QUEUE_STREAMS 7

/* Memory that is kept for reuse. Starts zeroed. */
struct sc_cuda_buffer {
    uint8_t *data;
    size_t size;
};

/* Device memory and its pinned twin. */
struct sc_mirror {
    struct sc_cuda_buffer device, pinned;
};

/* The memory of a resident. */
struct sc_gpu_copy {
    struct sc_cuda_buffer memory;
    struct sc_gpu_copy *next;
};

struct sc_gpu {
    int multiprocessors;
    size_t memory; /* that was free at the start */
    struct sc_driver driver;
    void *cuda_context; /* the device's primary one, which a host program may use too */
    cudaStream_t streams[SC_QUEUE_STREAMS];
    atomic_uint next_stream;
    struct sc_searches *searches;

    pthread_mutex_t lock; /* guards the rest */
    struct sc_gpu_copy *spare_copies;
};

/* A run of CUDA calls that keeps its first failure, so that they need not be checked one by one. */
struct sc_calls {
    struct sc_context *context; /* is told of the failure, unless it is NULL */
    const struct sc_gpu *gpu;
    int status;
    cudaError_t result; /* with `call`, of the failure */
    const char *call;
};

void sc_record_call(struct sc_calls *calls, cudaError_t result, const char *call);

/* Our CUDA context is current only for the length of each call. The thread may be the host
 * program's, and may run its callbacks between two calls. */
bool sc_enter_call(struct sc_calls *calls);
void sc_leave_call(struct sc_calls *calls, cudaError_t result, const char *call);

/* The first is skipped after a failure. The second, for releasing things, never is. */
#define SC_TRY(calls, function, ...)                                                               \
    ((calls)->status ? (void)0 : SC_ALWAYS(calls, function, __VA_ARGS__))
#define SC_ALWAYS(calls, function, ...)                                                            \
    (sc_enter_call(calls) ? sc_leave_call(calls, function(__VA_ARGS__), #function) : (void)0)

/* Contents do not survive growth, so no queued work may be using the buffer. */
void sc_reserve_device(struct sc_calls *calls, struct sc_cuda_buffer *buffer, size_t size);
void sc_reserve_pinned(struct sc_calls *calls, struct sc_cuda_buffer *buffer, size_t size);
void sc_reserve_mirror(struct sc_calls *calls, struct sc_mirror *mirror, size_t size);
void sc_free_device(struct sc_calls *calls, struct sc_cuda_buffer *buffer);
void sc_free_pinned(struct sc_calls *calls, struct sc_cuda_buffer *buffer);
void sc_free_mirror(struct sc_calls *calls, struct sc_mirror *mirror);

/* As in struct sc_cuda_module. */
void sc_gpu_drop_copy(struct sc_gpu *gpu, struct sc_gpu_copy *copy);

/* Gives memory for a resident. If it is not NULL, sc_gpu_drop_copy() is due even after a failure.
 */
struct sc_gpu_copy *sc_gpu_take_copy(struct sc_calls *calls, struct sc_gpu *gpu, size_t size);
void sc_gpu_free_spare_copies(struct sc_calls *calls, struct sc_gpu *gpu);

#endif
