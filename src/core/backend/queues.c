#include "core/backend/queues.h"

#include <stdlib.h>

int sc_queues_open(struct sc_queues *queues, const struct sc_backend *backend,
                   struct sc_engine engine, const sc_picture *shape)
{
    *queues = (struct sc_queues){.backend = backend,
                                 .engine = engine,
                                 .lock = PTHREAD_MUTEX_INITIALIZER,
                                 .queue_freed = PTHREAD_COND_INITIALIZER};
    int status = backend->open(&queues->engine, shape);
    if (status)
        return status;
    queues->limit = queues->engine.queues;
    queues->idle = calloc((size_t)queues->limit, sizeof(struct sc_queue *));
    return queues->idle ? SC_OK : sc_no_memory(engine.context);
}

int sc_queues_close(struct sc_queues *queues)
{
    if (!queues->backend)
        return SC_OK;
    int status = SC_OK;
    while (queues->idle_count) {
        int closed = queues->backend->close_queue(queues->idle[--queues->idle_count]);
        status = status ? status : closed;
    }
    int closed = queues->backend->close(&queues->engine);
    free(queues->idle);
    pthread_cond_destroy(&queues->queue_freed);
    pthread_mutex_destroy(&queues->lock);
    queues->backend = NULL;
    return status ? status : closed;
}

/* Returns NULL if the caller is to open a new one. Sets `alone` if no other can exist meanwhile. */
static struct sc_queue *take_queue(struct sc_queues *queues, bool *alone)
{
    pthread_mutex_lock(&queues->lock);
    while (!queues->idle_count && queues->open_count >= queues->limit)
        pthread_cond_wait(&queues->queue_freed, &queues->lock);
    struct sc_queue *queue = queues->idle_count ? queues->idle[--queues->idle_count] : NULL;
    queues->open_count += !queue;
    *alone = !queue && queues->limit == 1;
    pthread_mutex_unlock(&queues->lock);
    return queue;
}

/* NULL stands for a queue that has been closed. */
static void return_queue(struct sc_queues *queues, struct sc_queue *queue, bool was_full)
{
    pthread_mutex_lock(&queues->lock);
    if (queue)
        queues->idle[queues->idle_count++] = queue;
    else
        queues->open_count--;
    if (was_full)
        queues->limit = sc_clamp(queues->open_count, 1, queues->limit);
    pthread_cond_signal(&queues->queue_freed);
    pthread_mutex_unlock(&queues->lock);
}

static int submit(const struct sc_backend *backend, struct sc_queue *queue,
                  const struct sc_operation *operation)
{
    const struct sc_pass *pass = operation->pass;
    switch (operation->kind) {
    case SC_OP_REDUCE:
        return backend->reduce(queue, pass->source, operation->reductions,
                               operation->reduction_count);
    case SC_OP_REPLAY:
        return backend->replay(queue, operation->order, operation->selection);
    case SC_OP_SELECT:
        return backend->select(queue, pass, operation->selection);
    case SC_OP_RESAMPLE:
        return backend->resample(queue, pass, operation->mesh);
    case SC_OP_CARVE:
        break;
    }
    int status = backend->prepare(queue, pass);
    if (!status)
        status = backend->search(queue, pass);
    return status || !pass->target ? status : backend->apply(queue, pass);
}

int sc_queues_run(struct sc_queues *queues, const struct sc_operation *operation, sc_stats *stats)
{
    const struct sc_backend *backend = queues->backend;
    for (;;) {
        bool alone;
        struct sc_queue *queue = take_queue(queues, &alone);
        int status = queue ? SC_OK : backend->open_queue(&queue, &queues->engine);
        if (!status)
            status = submit(backend, queue, operation);
        if (!status)
            status = backend->collect(queue, stats);
        /* Closing is what abandons the work that a failed queue still has queued. */
        if (status && queue && backend->close_queue(queue) && status == SC_EDEVICE_FULL)
            status = SC_EDEVICE;
        return_queue(queues, status ? NULL : queue, status == SC_EDEVICE_FULL);
        if (status != SC_EDEVICE_FULL)
            return status;
        if (alone) {
            sc_note_fault(queues->engine.context, "too little GPU memory for one frame", NULL);
            return SC_EDEVICE;
        }
    }
}
