#include "media/parallel.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

struct loop {
    void (*work)(void *opaque, size_t index);
    void *opaque;
    size_t count;
    atomic_size_t next;
};

static void *take_turns(void *opaque)
{
    struct loop *loop = opaque;
    for (size_t i = loop->next++; i < loop->count; i = loop->next++)
        loop->work(loop->opaque, i);
    return NULL;
}

void parallel_for_each(int threads, size_t count, void (*work)(void *opaque, size_t index),
                       void *opaque)
{
    struct loop loop = {.work = work, .opaque = opaque, .count = count};
    const int wanted = (count < (size_t)threads ? (int)count : threads) - 1;
    pthread_t *helpers = wanted > 0 ? calloc((size_t)wanted, sizeof *helpers) : NULL;
    int started = 0;
    while (helpers && started < wanted &&
           pthread_create(&helpers[started], NULL, take_turns, &loop) == 0)
        started++;
    take_turns(&loop);
    while (started)
        pthread_join(helpers[--started], NULL);
    free(helpers);
}
