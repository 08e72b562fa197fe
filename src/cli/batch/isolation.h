/* A parallel loop whose items may crash, as codec libraries do on odd sizes and when memory runs
 * out.
 *
 * The items run on the threads of one child process, so they still share a budget and a GPU. If the
 * child dies, a new one repeats the items that were under way, one at a time, to find the one to
 * blame. Another then goes on with the rest. */
#ifndef CLI_BATCH_ISOLATION_H
#define CLI_BATCH_ISOLATION_H

#include <stdbool.h>
#include <stddef.h>

enum item_state {
    ITEM_WAITING,
    ITEM_SUSPECT, /* it was under way at a crash, and is to be repeated alone */
    ITEM_BLAMED,  /* it is to fail with the cause of the latest crash */
    ITEM_RUNNING,
    ITEM_COMMITTED,
    ITEM_DONE,
    ITEM_REJECTED, /* it is done, but --strict found a fault */
    ITEM_FAILED,
    ITEM_STATES
};

/* The callbacks run in the child unless they say otherwise. Only `work` is required. */
struct isolated_loop {
    size_t count;
    int threads;
    void *opaque;
    /* Returns ITEM_DONE, ITEM_REJECTED or ITEM_FAILED. `crash` is NULL, or else the cause with
     * which an item that killed a process must now fail. */
    enum item_state (*work)(void *opaque, size_t index, const char *crash);
    /* Before and after the items of a round. False ends the loop. */
    bool (*begin)(void *opaque, const struct isolated_loop *loop);
    bool (*end)(void *opaque, const struct isolated_loop *loop);
    /* In the parent: whether an item that was cut off can start again. By default it can. */
    bool (*is_repeatable)(void *opaque, size_t index);
    /* In the parent: borrows what an item gave to isolation_reply(). False when out of memory. */
    bool (*receive)(void *opaque, size_t index, const char *reply, size_t size);

    /* isolation_run() keeps these. */
    int round; /* from 0; each has its own child process */
    size_t round_items;
    size_t tally[ITEM_STATES]; /* the items in each state before this round, or after the last */
};

/* From now on, a signal that ends the process ends its child first, and leaves no unfinished output
 * behind. */
void isolation_init(void);

/* Returns false, with the cause reported, on a failure that is no item's. The caller must have
 * no other threads, and must not have started CUDA, which does not survive fork(). */
bool isolation_run(struct isolated_loop *loop);

/* `work` calls this on its own thread before a step that must not be repeated. The item is then
 * never restarted, and a crash of another item waits for it to finish. */
void isolation_commit(void);

/* `work` may call this to send bytes to the parent. It commits the item. */
void isolation_reply(const char *reply, size_t size);

#endif
