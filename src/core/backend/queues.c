#include "core/backend/queues.h"

#include <stdlib.h>

int sc_queues_open(struct sc_queues *queues, struct sc_context *context)
{
    *queues = (struct sc_queues){.engine.context = context,
                                 .lock = PTHREAD_MUTEX_INITIALIZER,
                                 .queue_freed = PTHREAD_COND_INITIALIZER};
    sc_backend_cpu.open(&queues->engine);
    queues->idle = calloc((size_t)queues->engine.queues, sizeof(struct sc_queue *));
    return queues->idle ? SC_OK : sc_no_memory(context);
}

void sc_queues_close(struct sc_queues *queues)
{
    if (!queues->engine.context)
        return;
    while (queues->idle_count)
        sc_backend_cpu.close_queue(queues->idle[--queues->idle_count], queues->engine.context);
    free(queues->idle);
    pthread_cond_destroy(&queues->queue_freed);
    pthread_mutex_destroy(&queues->lock);
}

/* Returns NULL if the caller is to open a new one. */
static struct sc_queue *take_queue(struct sc_queues *queues)
{
    pthread_mutex_lock(&queues->lock);
    while (!queues->idle_count && queues->open_count >= queues->engine.queues)
        pthread_cond_wait(&queues->queue_freed, &queues->lock);
    struct sc_queue *queue = queues->idle_count ? queues->idle[--queues->idle_count] : NULL;
    queues->open_count += !queue;
    pthread_mutex_unlock(&queues->lock);
    return queue;
}

/* NULL stands for a queue that could not be opened. */
static void return_queue(struct sc_queues *queues, struct sc_queue *queue)
{
    pthread_mutex_lock(&queues->lock);
    if (queue)
        queues->idle[queues->idle_count++] = queue;
    else
        queues->open_count--;
    pthread_cond_signal(&queues->queue_freed);
    pthread_mutex_unlock(&queues->lock);
}

int sc_submit(const struct sc_backend *backend, struct sc_queue *queue,
              const struct sc_operation *operation)
{
    const struct sc_pass *pass = operation->pass;
    switch (operation->kind) {
    case SC_OP_REDUCE:
        return backend->reduce(queue, pass, operation->reductions, operation->reduction_count);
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
    struct sc_queue *queue = take_queue(queues);
    int status = queue ? SC_OK : sc_backend_cpu.open_queue(&queue, &queues->engine);
    if (!status)
        status = sc_submit(&sc_backend_cpu, queue, operation);
    if (!status)
        status = sc_backend_cpu.collect(queue, stats);
    return_queue(queues, queue);
    return status;
}
