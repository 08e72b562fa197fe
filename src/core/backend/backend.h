/* The table that every backend fills. Core decides what to do; a backend works on the pixels. */
#ifndef SC_CORE_BACKEND_BACKEND_H
#define SC_CORE_BACKEND_BACKEND_H

#include "core/backend/convolution.h"
#include "core/backend/mesh.h"
#include "core/backend/pass.h"
#include "core/backend/reduction.h"

/* A backend's buffers and queue for one pass at a time. Queues work side by side. */
struct sc_queue;

#define SC_MAX_QUEUES 256

/* Whether a device would search many of the stream's frames at once, each at its full size. That is
 * the only work at which one beats the CPU. */
static inline bool sc_batches_frames(const struct sc_context *context)
{
    const sc_params *params = &context->params;
    return (params->backend == SC_BACKEND_GPU || params->backend == SC_BACKEND_AUTO) &&
           params->look == SC_LOOK_CLASSIC && params->temporal == SC_TEMPORAL_OFF &&
           params->frames != 1 && !params->map && !params->protect && !params->removal;
}

/* A backend as one stream uses it. */
struct sc_engine {
    struct sc_context *context;
    const struct sc_cuda_module *cuda; /* these two are NULL on the CPU */
    struct sc_gpu *gpu;

    int queues;                         /* the most that the stream can use */
    struct sc_analysis_kernels kernels; /* only the CPU backend has these */

    /* On a device. The sizes of a queue's buffers suit any frame of the stream, ramped or not. */
    struct sc_queue_sizes {
        size_t picture, staging, tables, work;
    } sizes;
    size_t queue_memory; /* on the host */
    int residents;       /* how many may be held */
};

/* Stages are submitted, and may return before their work is done. What one stage makes for the
 * next stays in the queue, so it need never leave a device.
 *
 * Trouble with a device is described by sc_note_fault(), not logged, because core may get round it:
 * SC_EDEVICE by using the CPU, and SC_EDEVICE_FULL by using fewer queues. */
struct sc_backend {
    const char *name;
    /* Fills in the engine from `queues` on. */
    void (*open)(struct sc_engine *engine);
    /* `close_queue` is due if *out is not NULL, whatever this returns. */
    int (*open_queue)(struct sc_queue **out, const struct sc_engine *engine);
    /* Only on a device, whose queues outlast streams: readies one for a task on this thread. */
    int (*lend_queue)(struct sc_queue *queue, const struct sc_engine *engine);
    /* Waits for any work that was submitted and not collected, and discards its results. */
    int (*close_queue)(struct sc_queue *queue, struct sc_context *context);

    /* Whole seams, in this order. Without a target, apply is left out. */
    int (*prepare)(struct sc_queue *queue, const struct sc_pass *pass); /* source to luma */
    int (*search)(struct sc_queue *queue, const struct sc_pass *pass);  /* luma to order */
    int (*apply)(struct sc_queue *queue, const struct sc_pass *pass);   /* order to target */

    /* For an order that core keeps. Only the CPU replays one, into the bits of `selection`. */
    int (*replay)(struct sc_queue *queue, const struct sc_order *order,
                  const struct sc_selection *selection);
    int (*select)(struct sc_queue *queue, const struct sc_pass *pass,
                  const struct sc_selection *selection);

    /* For a warp: core plans on small copies, and hands back a mesh. */
    int (*reduce)(struct sc_queue *queue, const struct sc_pass *pass,
                  const struct sc_reduction *reductions, int count);
    int (*resample)(struct sc_queue *queue, const struct sc_pass *pass, const struct sc_mesh *mesh);

    /* Waits for all that was submitted, and adds its times to `stats`. */
    int (*collect)(struct sc_queue *queue, sc_stats *stats);
};

/* Adds the times in `part` to `total`, and clears them. */
static inline void sc_move_times(sc_stats *total, sc_stats *part)
{
    total->analyse_ns += part->analyse_ns;
    total->search_ns += part->search_ns;
    total->apply_ns += part->apply_ns;
    total->upload_ns += part->upload_ns;
    total->kernel_ns += part->kernel_ns;
    total->download_ns += part->download_ns;
    total->searches += part->searches;
    *part = (sc_stats){0};
}

#define SC_EDEVICE_FULL (-100) /* never reaches the caller */

/* het needs the CUDA module in its engine; the gpu backend is that module's own. */
extern const struct sc_backend sc_backend_cpu, sc_backend_het;

#endif
