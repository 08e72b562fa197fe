/* The one table that modules/cuda.so exports. It is loaded only by a job that wants a GPU. */
#ifndef SC_CORE_BACKEND_CUDA_MODULE_H
#define SC_CORE_BACKEND_CUDA_MODULE_H

#include "core/backend/backend.h"

/* The planes and costs that a search starts from. They last until the queue's next stage. */
struct sc_first_pass {
    struct sc_plane luma, weights; /* the second only if the rules have them */
    const uint16_t *costs;         /* as sc_search_set_costs() takes them; rows of luma.stride */
    const int32_t *biases;
};

struct sc_cuda_module {
    const char *version; /* SC_VERSION; nothing else may be read unless it matches */
    /* As sc_probe_device(). */
    int (*probe)(char *text, size_t size);
    /* `stop` is due if *out is not NULL, whatever `start` returns. Faults go to the context. */
    int (*start)(struct sc_gpu **out, struct sc_context *context);
    int (*stop)(struct sc_gpu *gpu, struct sc_context *context);
    /* Frees a frame's copy on the device for reuse. No queued work may be using it. */
    void (*drop_copy)(struct sc_gpu *gpu, struct sc_gpu_copy *copy);
    struct sc_backend gpu;
    /* What het needs in place of the gpu backend's own search. `first_pass` follows `prepare`, and
     * waits; its costs run up from the bottom as far as band `split`. `apply_selection` stands for
     * `apply`. */
    int (*first_pass)(struct sc_queue *queue, int split, struct sc_first_pass *out);
    int (*apply_selection)(struct sc_queue *queue, const struct sc_pass *pass,
                           const struct sc_selection *selection);
};

#endif
