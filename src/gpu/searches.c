/* One frame's search fills one block, and a device runs only a few launches at once. So searches
 * gather, and the latest to come launches them all once there is a batch, or no more are coming.
 */
#include <time.h>

#include "gpu/device.h"

/* A pause in arrivals that is short beside a search, and long beside the time between frames. */
#define GATHERING_NS 10000000

struct sc_waiting_search {
    const struct sc_search_job *job;
    struct sc_waiting_search *next;
    pthread_cond_t woken; /* its own, since hundreds wait */
    bool done;
    struct sc_calls outcome;
};

static void run_batch(struct sc_calls *calls, struct sc_search_channel *channel,
                      const struct sc_waiting_search *batch)
{
    if (!channel->stream)
        SC_TRY(calls, cudaStreamCreateWithFlags, &channel->stream, cudaStreamNonBlocking);
    sc_reserve_mirror(calls, &channel->jobs, SC_MAX_QUEUES * sizeof *batch->job);
    if (calls->status)
        return;

    struct sc_search_job *jobs = (struct sc_search_job *)channel->jobs.pinned.data;
    void *device_jobs = channel->jobs.device.data;
    int count = 0;
    for (; batch; batch = batch->next)
        jobs[count++] = *batch->job;
    SC_TRY(calls, cudaMemcpyAsync, device_jobs, jobs, count * sizeof *jobs, cudaMemcpyHostToDevice,
           channel->stream);
    SC_TRY(calls, sc_launch_searches, device_jobs, count, channel->stream);
    SC_TRY(calls, cudaStreamSynchronize, channel->stream);
    /* The queues are about to free what queued work may still use. */
    if (calls->status)
        SC_ALWAYS(calls, cudaStreamSynchronize, channel->stream);
}

/* These four need the lock. */

static void put_off_deadline(struct sc_gpu *gpu)
{
    struct timespec *deadline = &gpu->deadline;
    clock_gettime(CLOCK_REALTIME, deadline);
    deadline->tv_sec += (deadline->tv_nsec + GATHERING_NS) / 1000000000;
    deadline->tv_nsec = (deadline->tv_nsec + GATHERING_NS) % 1000000000;
}

static bool is_overdue(const struct sc_gpu *gpu)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec != gpu->deadline.tv_sec ? now.tv_sec > gpu->deadline.tv_sec
                                              : now.tv_nsec >= gpu->deadline.tv_nsec;
}

static struct sc_search_channel *free_channel(struct sc_gpu *gpu)
{
    for (int i = 0; i < SC_SEARCH_STREAMS; i++)
        if (!gpu->channels[i].busy)
            return &gpu->channels[i];
    return NULL;
}

static void launch_waiting(struct sc_gpu *gpu, struct sc_search_channel *channel,
                           struct sc_context *context)
{
    struct sc_waiting_search *batch = gpu->waiting;
    gpu->waiting = NULL;
    gpu->waiting_count = 0;
    channel->busy = true;
    pthread_mutex_unlock(&gpu->lock);
    struct sc_calls calls = {.context = context};
    run_batch(&calls, channel, batch);
    pthread_mutex_lock(&gpu->lock);
    channel->busy = false;
    /* These queues will be back at once. If a part of a batch took the channel from them, there
     * would be more batches than channels from then on, and one would always be waiting. */
    put_off_deadline(gpu);
    for (; batch; batch = batch->next) {
        batch->outcome = calls;
        batch->done = true;
        pthread_cond_signal(&batch->woken);
    }
    if (gpu->waiting)
        pthread_cond_signal(&gpu->waiting->woken);
}

void sc_gpu_search(struct sc_calls *calls, struct sc_gpu *gpu, const struct sc_search_job *job,
                   int batch_size)
{
    if (calls->status)
        return;
    pthread_mutex_lock(&gpu->lock);
    put_off_deadline(gpu);
    struct sc_waiting_search own = {
        .job = job, .next = gpu->waiting, .woken = PTHREAD_COND_INITIALIZER};
    gpu->waiting = &own;
    gpu->waiting_count++;
    while (!own.done) {
        struct sc_search_channel *channel = gpu->waiting == &own ? free_channel(gpu) : NULL;
        struct timespec deadline = gpu->deadline;
        if (!channel)
            pthread_cond_wait(&own.woken, &gpu->lock);
        else if (gpu->waiting_count >= batch_size || is_overdue(gpu))
            launch_waiting(gpu, channel, calls->context);
        else
            pthread_cond_timedwait(&own.woken, &gpu->lock, &deadline);
    }
    pthread_mutex_unlock(&gpu->lock);
    pthread_cond_destroy(&own.woken);
    /* NOLINTNEXTLINE(clang-analyzer-core.StackAddressEscape): it has left the list */
    sc_record_call(calls, own.outcome.result, own.outcome.call);
}
