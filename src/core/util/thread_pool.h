/* Threads that run tasks in the order given. A thread that waits for a task works meanwhile, so a
 * pool of n starts at most n - 1 threads, and none until there is work for them. */
#ifndef SC_CORE_UTIL_THREAD_POOL_H
#define SC_CORE_UTIL_THREAD_POOL_H

#include "core/util/common.h"

struct sc_thread_pool;

struct sc_task {
    void (*run)(struct sc_task *task);
    /* The rest is the pool's. */
    struct sc_task *next;
    bool done;
};

struct sc_thread_pool *sc_thread_pool_create(int threads);

/* Sets how many tasks run at once. Unless `waiter_works`, all run on the pool's own threads, so
 * that a task which sleeps cannot keep the waiting thread from queueing more. */
void sc_thread_pool_resize(struct sc_thread_pool *pool, int threads, bool waiter_works);

/* Every submitted task must have been waited for. Accepts NULL. */
void sc_thread_pool_destroy(struct sc_thread_pool *pool);

/* Starts a thread for the task if none is idle, unless `wants_thread` is false. Cannot fail: a task
 * that gets no thread is run by whoever waits for it. */
void sc_thread_pool_submit(struct sc_thread_pool *pool, struct sc_task *task, bool wants_thread);

void sc_thread_pool_wait(struct sc_thread_pool *pool, struct sc_task *task);

#define SC_MAX_SHARES 16

/* Calls work(argument, index, share) for each index below `count`, on up to `shares` threads, the
 * caller's among them. Calls that run at the same time have different shares, counted from 0. */
void sc_parallel_for(struct sc_thread_pool *pool, int count, int shares,
                     void (*work)(void *argument, int index, int share), void *argument);

/* The same for a caller that has no pool, and without SC_MAX_SHARES: the threads last as long as
 * the loop. Indices start in order. If no thread can be started, the caller does all the work. */
void sc_parallel_for_once(int count, int shares, void (*work)(void *argument, int index, int share),
                          void *argument);

#endif
