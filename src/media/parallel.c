#include "media/parallel.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "platform/platform.h"

struct loop {
    void (*work)(void *opaque, size_t index);
    void *opaque;
    size_t count;
    atomic_size_t next;
    pthread_mutex_t gate; /* held while threads are started */
};

static void *take_turns(void *opaque)
{
    struct loop *loop = opaque;
    pthread_mutex_lock(&loop->gate);
    pthread_mutex_unlock(&loop->gate);
    for (size_t i = loop->next++; i < loop->count; i = loop->next++)
        loop->work(loop->opaque, i);
    return NULL;
}

void parallel_for_each(int threads, size_t count, void (*work)(void *opaque, size_t index),
                       void *opaque)
{
    struct loop loop = {
        .work = work, .opaque = opaque, .count = count, .gate = PTHREAD_MUTEX_INITIALIZER};
    const int wanted = (count < (size_t)threads ? (int)count : threads) - 1;
    pthread_t *helpers = wanted > 0 ? calloc((size_t)wanted, sizeof *helpers) : NULL;
    int started = 0;
    pthread_mutex_lock(&loop.gate);
    while (helpers && started < wanted && sc_start_thread(&helpers[started], take_turns, &loop))
        started++;
    pthread_mutex_unlock(&loop.gate);
    take_turns(&loop);
    while (started)
        pthread_join(helpers[--started], NULL);
    pthread_mutex_destroy(&loop.gate);
    free(helpers);
}
