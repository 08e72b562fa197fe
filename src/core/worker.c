#include "core/worker.h"

#include <stdlib.h>

void sc_crew_init(struct sc_crew *crew, struct sc_context *context, struct sc_dispatch *dispatch)
{
    *crew = (struct sc_crew){
        .context = context, .dispatch = dispatch, .lock = PTHREAD_MUTEX_INITIALIZER};
}

void sc_crew_destroy(struct sc_crew *crew)
{
    for (struct sc_worker *worker; (worker = crew->idle);) {
        crew->idle = worker->next;
        sc_buffer_free(&worker->scratch);
        sc_buffer_free(&worker->faces);
        sc_buffer_free(&worker->plans);
        sc_buffer_free(&worker->grid_order);
        for (int step = 0; step < SC_MOST_STEPS; step++)
            sc_buffer_free(&worker->steps[step]);
        free(worker);
    }
    pthread_mutex_destroy(&crew->lock);
}

int sc_crew_take(struct sc_crew *crew, struct sc_worker **out, sc_stats *stats)
{
    pthread_mutex_lock(&crew->lock);
    struct sc_worker *worker = crew->idle;
    if (worker)
        crew->idle = worker->next;
    pthread_mutex_unlock(&crew->lock);
    if (!worker && !(worker = calloc(1, sizeof *worker)))
        return sc_no_memory(crew->context);
    worker->crew = crew;
    worker->context = crew->context;
    worker->stats = stats;
    *out = worker;
    return SC_OK;
}

void sc_crew_give_back(struct sc_worker *worker)
{
    struct sc_crew *crew = worker->crew;
    pthread_mutex_lock(&crew->lock);
    worker->next = crew->idle;
    crew->idle = worker;
    pthread_mutex_unlock(&crew->lock);
}

static int run(struct sc_worker *worker, const struct sc_request *request)
{
    return sc_dispatch_run(worker->crew->dispatch, request, worker->stats);
}

int sc_worker_carve(struct sc_worker *worker, const struct sc_pass *pass)
{
    return run(worker, &(struct sc_request){.pass = pass});
}

int sc_worker_replay(struct sc_worker *worker, const struct sc_order *order,
                     const struct sc_map *map)
{
    struct sc_pass pass = {.on_cpu = true};
    return run(worker, &(struct sc_request){.pass = &pass, .order = order, .map = map});
}

int sc_worker_select(struct sc_worker *worker, const struct sc_pass *pass, const struct sc_map *map)
{
    return run(worker, &(struct sc_request){.pass = pass, .map = map});
}

int sc_worker_resample(struct sc_worker *worker, const struct sc_pass *pass,
                       const struct sc_mesh *mesh)
{
    return run(worker, &(struct sc_request){.pass = pass, .mesh = mesh});
}

int sc_worker_reduce(struct sc_worker *worker, const sc_picture *source,
                     const struct sc_reduction *reductions, int count)
{
    struct sc_pass pass = {.source = source};
    return run(worker, &(struct sc_request){
                           .pass = &pass, .reductions = reductions, .reduction_count = count});
}
