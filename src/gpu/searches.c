/* One frame's search fills one block, and a device runs only a few launches at once. So searches
 * gather, and whichever queue finds a batch full, or has waited long enough, launches it for all.
 */
#include <errno.h>
#include <time.h>

#include "gpu/device.h"

/* Short beside a search, and long enough for the next frames of a stream to arrive. */
#define GATHERING_NS 10000000

struct sc_waiting_search {
    const struct sc_search_job *job;
    cudaEvent_t ready;
    struct sc_waiting_search *next;
    bool taken, done;
    int status;
};

static int run_batch(struct sc_device *device, struct sc_search_channel *channel,
                     const struct sc_waiting_search *batch)
{
    struct sc_calls calls = {device->context, SC_OK};
    if (!channel->stream)
        SC_TRY(&calls, cudaStreamCreateWithFlags, &channel->stream, cudaStreamNonBlocking);
    if (!channel->done)
        SC_TRY(&calls, cudaEventCreateWithFlags, &channel->done, cudaEventBlockingSync);
    sc_reserve_mirror(&calls, &channel->jobs, SC_MAX_QUEUES * sizeof *batch->job);
    if (calls.status)
        return calls.status;

    struct sc_search_job *jobs = (struct sc_search_job *)channel->jobs.pinned.data;
    void *device_jobs = channel->jobs.device.data;
    int count = 0;
    for (; batch; batch = batch->next) {
        jobs[count++] = *batch->job;
        SC_TRY(&calls, cudaStreamWaitEvent, channel->stream, batch->ready, 0);
    }
    SC_TRY(&calls, cudaMemcpyAsync, device_jobs, jobs, count * sizeof *jobs, cudaMemcpyHostToDevice,
           channel->stream);
    SC_TRY(&calls, sc_launch_searches, device_jobs, count, channel->stream);
    SC_TRY(&calls, cudaEventRecord, channel->done, channel->stream);
    SC_TRY(&calls, cudaEventSynchronize, channel->done);
    /* The queues are about to free what queued work may still use. */
    if (calls.status)
        SC_ALWAYS(&calls, cudaStreamSynchronize, channel->stream);
    return calls.status;
}

/* These two need the lock. */

static struct sc_search_channel *free_channel(struct sc_device *device)
{
    for (int i = 0; i < SC_SEARCH_STREAMS; i++)
        if (!device->channels[i].busy)
            return &device->channels[i];
    return NULL;
}

static void launch_waiting(struct sc_device *device, struct sc_search_channel *channel)
{
    struct sc_waiting_search *batch = device->waiting;
    device->waiting = NULL;
    device->waiting_count = 0;
    for (struct sc_waiting_search *search = batch; search; search = search->next)
        search->taken = true;
    channel->busy = true;
    pthread_mutex_unlock(&device->lock);
    int status = run_batch(device, channel, batch);
    pthread_mutex_lock(&device->lock);
    channel->busy = false;
    for (; batch; batch = batch->next) {
        batch->status = status;
        batch->done = true;
    }
    pthread_cond_broadcast(&device->changed);
}

void sc_device_search(struct sc_calls *calls, struct sc_device *device,
                      const struct sc_search_job *job, cudaEvent_t ready)
{
    if (calls->status)
        return;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += (deadline.tv_nsec + GATHERING_NS) / 1000000000;
    deadline.tv_nsec = (deadline.tv_nsec + GATHERING_NS) % 1000000000;

    pthread_mutex_lock(&device->lock);
    struct sc_waiting_search own = {.job = job, .ready = ready, .next = device->waiting};
    device->waiting = &own;
    device->waiting_count++;
    for (bool overdue = false; !own.done;) {
        struct sc_search_channel *channel = own.taken ? NULL : free_channel(device);
        if (channel && (overdue || device->waiting_count >= device->batch_size))
            launch_waiting(device, channel);
        else if (overdue)
            pthread_cond_wait(&device->changed, &device->lock);
        else
            overdue =
                pthread_cond_timedwait(&device->changed, &device->lock, &deadline) == ETIMEDOUT;
    }
    pthread_mutex_unlock(&device->lock);
    calls->status =
        own.status; /* NOLINT(clang-analyzer-core.StackAddressEscape): it has left the list */
}
