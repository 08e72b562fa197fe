/* What the queues of one stream share of the GPU. */
#ifndef SC_GPU_DEVICE_H
#define SC_GPU_DEVICE_H

#include "core/backend/backend.h"
#include "gpu/kernels.h"

/* A device has eight hardware queues unless the environment asks for more, and streams that share
 * one hold each other up. So queues share a few streams for their short work, and searches have the
 * rest. */
#define SC_QUEUE_STREAMS 4
#define SC_SEARCH_STREAMS 4
#define SC_MAX_QUEUES 256

/* Memory that is kept for reuse. Starts zeroed. */
struct sc_cuda_buffer {
    uint8_t *data;
    size_t size;
};

/* Device memory and its pinned twin. */
struct sc_mirror {
    struct sc_cuda_buffer device, pinned;
};

struct sc_search_channel {
    cudaStream_t stream;
    cudaEvent_t done;
    struct sc_mirror jobs;
    bool busy;
};

struct sc_device {
    struct sc_context *context;
    cudaStream_t streams[SC_QUEUE_STREAMS];
    atomic_uint next_stream;

    /* Searches that wait for a launch; see searches.c. */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct sc_search_channel channels[SC_SEARCH_STREAMS];
    struct sc_waiting_search *waiting;
    int waiting_count, batch_size;
};

/* A run of CUDA calls that keeps its first failure, so that they need not be checked one by one. */
struct sc_calls {
    struct sc_context *context;
    int status;
};

void sc_record_call(struct sc_calls *calls, cudaError_t result, const char *call);

/* The first is skipped after a failure. The second, for releasing things, never is. */
#define SC_TRY(calls, function, ...)                                                               \
    ((calls)->status ? (void)0 : sc_record_call(calls, function(__VA_ARGS__), #function))
#define SC_ALWAYS(calls, function, ...) sc_record_call(calls, function(__VA_ARGS__), #function)

/* Contents do not survive growth, so no queued work may be using the buffer. */
void sc_reserve_device(struct sc_calls *calls, struct sc_cuda_buffer *buffer, size_t size);
void sc_reserve_mirror(struct sc_calls *calls, struct sc_mirror *mirror, size_t size);
void sc_free_device(struct sc_calls *calls, struct sc_cuda_buffer *buffer);
void sc_free_mirror(struct sc_calls *calls, struct sc_mirror *mirror);

/* As sc_probe_device(), and as a backend's `open` and `close`. */
int sc_device_probe(char *text, size_t size);
int sc_device_open(struct sc_engine *engine, const sc_picture *shape);
int sc_device_close(struct sc_engine *engine);

/* Runs a search once `ready` has happened, in one launch with other queues', and waits for it. */
void sc_device_search(struct sc_calls *calls, struct sc_device *device,
                      const struct sc_search_job *job, cudaEvent_t ready);

#endif
