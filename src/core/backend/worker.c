#include "core/backend/worker.h"

#include <stdlib.h>

void sc_workers_init(struct sc_workers *workers, struct sc_context *context,
                     struct sc_dispatch *dispatch)
{
    *workers = (struct sc_workers){
        .context = context, .dispatch = dispatch, .lock = PTHREAD_MUTEX_INITIALIZER};
}

void sc_workers_destroy(struct sc_workers *workers)
{
    for (struct sc_worker *worker; (worker = workers->idle);) {
        workers->idle = worker->next;
        sc_buffer_free(&worker->scratch);
        sc_buffer_free(&worker->frame);
        sc_buffer_free(&worker->tensors[0]);
        sc_buffer_free(&worker->tensors[1]);
        sc_buffer_free(&worker->workspace);
        sc_buffer_free(&worker->planning);
        sc_buffer_free(&worker->order);
        sc_buffer_free(&worker->selection);
        for (int step = 0; step < SC_MAX_STEPS; step++)
            sc_buffer_free(&worker->steps[step]);
        free(worker);
    }
    pthread_mutex_destroy(&workers->lock);
}

int sc_workers_take(struct sc_workers *workers, struct sc_worker **out, sc_stats *stats)
{
    pthread_mutex_lock(&workers->lock);
    struct sc_worker *worker = workers->idle;
    if (worker)
        workers->idle = worker->next;
    pthread_mutex_unlock(&workers->lock);
    if (!worker && !(worker = calloc(1, sizeof *worker)))
        return sc_no_memory(workers->context);
    worker->workers = workers;
    worker->context = workers->context;
    worker->kernels = &workers->dispatch->cpu.engine.kernels;
    worker->stats = stats;
    *out = worker;
    return SC_OK;
}

void sc_workers_give_back(struct sc_worker *worker)
{
    struct sc_workers *workers = worker->workers;
    sc_dispatch_end_task(workers->dispatch, &worker->route);
    pthread_mutex_lock(&workers->lock);
    worker->next = workers->idle;
    workers->idle = worker;
    pthread_mutex_unlock(&workers->lock);
}

int sc_worker_is_on_device(struct sc_worker *worker)
{
    return sc_dispatch_choose(worker->workers->dispatch, &worker->route);
}

static int run(struct sc_worker *worker, const struct sc_operation *operation)
{
    return sc_dispatch_run(worker->workers->dispatch, &worker->route, operation, worker->stats);
}

int sc_worker_carve(struct sc_worker *worker, const struct sc_pass *pass)
{
    return run(worker, &(struct sc_operation){SC_OP_CARVE, .pass = pass});
}

int sc_worker_replay(struct sc_worker *worker, const struct sc_order *order,
                     const struct sc_selection *selection)
{
    struct sc_pass pass = {.on_cpu = true};
    return run(worker,
               &(struct sc_operation){SC_OP_REPLAY, &pass, .order = order, .selection = selection});
}

int sc_worker_select(struct sc_worker *worker, const struct sc_pass *pass,
                     const struct sc_selection *selection)
{
    return run(worker, &(struct sc_operation){SC_OP_SELECT, pass, .selection = selection});
}

int sc_worker_resample(struct sc_worker *worker, const struct sc_pass *pass,
                       const struct sc_mesh *mesh)
{
    return run(worker, &(struct sc_operation){SC_OP_RESAMPLE, pass, .mesh = mesh});
}

int sc_worker_reduce(struct sc_worker *worker, const sc_picture *source, struct sc_place place,
                     const struct sc_reduction *reductions, int count)
{
    struct sc_pass pass = {
        .source = source, .place = place, .on_cpu = !place.resident && !place.result};
    return run(worker, &(struct sc_operation){SC_OP_REDUCE, &pass, .reductions = reductions,
                                              .reduction_count = count});
}
