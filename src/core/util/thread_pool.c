#include "core/util/thread_pool.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "platform/platform.h"

struct sc_thread_pool {
    pthread_mutex_t lock;
    pthread_cond_t task_queued, task_done;
    struct sc_task *first, **end;
    int queued;                    /* tasks */
    int idle, busy, started, most; /* threads, without the one that waits */
    bool waiter_works, closing;
    pthread_t *threads;
};

/* Needs the lock. Returns whether the task was still in the queue. */
static bool withdraw(struct sc_thread_pool *pool, struct sc_task *task)
{
    struct sc_task **link = &pool->first;
    while (*link && *link != task)
        link = &(*link)->next;
    if (!*link)
        return false;
    *link = task->next;
    if (!task->next)
        pool->end = link;
    pool->queued--;
    return true;
}

/* Needs the lock, and drops it while the task runs. */
static void run_first(struct sc_thread_pool *pool)
{
    struct sc_task *task = pool->first;
    withdraw(pool, task);
    pthread_mutex_unlock(&pool->lock);
    task->run(task);
    pthread_mutex_lock(&pool->lock);
    task->done = true;
    pthread_cond_broadcast(&pool->task_done);
}

static void *serve(void *argument)
{
    struct sc_thread_pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        if (pool->first && pool->busy < pool->most) {
            pool->busy++;
            run_first(pool);
            pool->busy--;
            continue;
        }
        pool->idle++;
        pthread_cond_wait(&pool->task_queued, &pool->lock);
        pool->idle--;
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

struct sc_thread_pool *sc_thread_pool_create(int threads)
{
    struct sc_thread_pool *pool = malloc(sizeof *pool);
    if (!pool)
        return NULL;
    *pool = (struct sc_thread_pool){
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .task_queued = PTHREAD_COND_INITIALIZER,
        .task_done = PTHREAD_COND_INITIALIZER,
        .end = &pool->first,
        .most = threads - 1,
        .waiter_works = true,
    };
    return pool;
}

/* Needs the lock. */
static bool start_thread(struct sc_thread_pool *pool)
{
    if (pool->started >= pool->most)
        return false;
    pthread_t *threads = realloc(pool->threads, (pool->started + 1u) * sizeof *threads);
    if (!threads)
        return false;
    pool->threads = threads;
    bool has_started = sc_start_thread(&threads[pool->started], serve, pool);
    pool->started += has_started;
    return has_started;
}

void sc_thread_pool_resize(struct sc_thread_pool *pool, int threads, bool waiter_works)
{
    pthread_mutex_lock(&pool->lock);
    pool->most = threads - waiter_works;
    pool->waiter_works = waiter_works;
    for (int unserved = pool->queued - pool->idle; unserved > 0 && start_thread(pool);)
        unserved--;
    pthread_cond_broadcast(&pool->task_queued);
    pthread_mutex_unlock(&pool->lock);
}

void sc_thread_pool_destroy(struct sc_thread_pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->task_queued);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->started; i++)
        pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->task_queued);
    pthread_cond_destroy(&pool->task_done);
    pthread_mutex_destroy(&pool->lock);
    free(pool->threads);
    free(pool);
}

void sc_thread_pool_submit(struct sc_thread_pool *pool, struct sc_task *task, bool wants_thread)
{
    pthread_mutex_lock(&pool->lock);
    *task = (struct sc_task){.run = task->run};
    *pool->end = task;
    pool->end = &task->next;
    pool->queued++;
    if (wants_thread) {
        if (pool->queued > pool->idle)
            start_thread(pool);
        pthread_cond_signal(&pool->task_queued);
    }
    pthread_mutex_unlock(&pool->lock);
}

void sc_thread_pool_wait(struct sc_thread_pool *pool, struct sc_task *task)
{
    pthread_mutex_lock(&pool->lock);
    while (!task->done) {
        if (pool->first && (pool->waiter_works || !pool->started))
            run_first(pool);
        else
            pthread_cond_wait(&pool->task_done, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
}

struct loop {
    void (*work)(void *argument, int index, int share);
    void *argument;
    int count;
    atomic_int next;
};

struct loop_share {
    struct sc_task task;
    struct loop *loop;
    int share;
};

static void run_share(struct sc_task *task)
{
    struct loop_share *share = (struct loop_share *)task;
    struct loop *loop = share->loop;
    for (int index; (index = loop->next++) < loop->count;)
        loop->work(loop->argument, index, share->share);
}

static void run_loop(struct sc_thread_pool *pool, struct loop *loop, struct loop_share *parts,
                     int shares)
{
    parts[0] = (struct loop_share){.loop = loop};
    for (int i = 1; i < shares; i++) {
        parts[i] = (struct loop_share){.task.run = run_share, .loop = loop, .share = i};
        sc_thread_pool_submit(pool, &parts[i].task, true);
    }
    run_share(&parts[0].task);
    if (shares == 1)
        return;

    /* This avoids sc_thread_pool_wait(), which could take on another frame and delay this one. */
    pthread_mutex_lock(&pool->lock);
    for (int i = 1; i < shares; i++)
        if (!withdraw(pool, &parts[i].task))
            while (!parts[i].task.done)
                pthread_cond_wait(&pool->task_done, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

void sc_parallel_for(struct sc_thread_pool *pool, int count, int shares,
                     void (*work)(void *argument, int index, int share), void *argument)
{
    struct loop loop = {.work = work, .argument = argument, .count = count};
    struct loop_share parts[SC_MAX_SHARES];
    run_loop(pool, &loop, parts, sc_clamp(sc_min(shares, count), 1, SC_MAX_SHARES));
}

void sc_parallel_for_once(int count, int shares, void (*work)(void *argument, int index, int share),
                          void *argument)
{
    struct loop loop = {.work = work, .argument = argument, .count = count};
    shares = sc_min(shares, count);
    struct sc_thread_pool *pool = shares > 1 ? sc_thread_pool_create(shares) : NULL;
    struct loop_share alone, *parts = pool ? calloc((size_t)shares, sizeof *parts) : NULL;
    run_loop(pool, &loop, parts ? parts : &alone, parts ? shares : 1);
    sc_thread_pool_destroy(pool);
    free(parts);
}
