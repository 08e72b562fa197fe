/* Blocks, warps and lanes all run in a seeded, shuffled order. A thread runs until it must wait
 * for others, and a warp often runs all the way to the next barrier before another starts, so that
 * a missing barrier gives wrong bytes. */
#include "grid.h"

#include <limits.h>
#include <stdlib.h>

#include "device.h"
#include "fiber.h"

enum { MAX_WARPS = EMULATED_MAX_THREADS / EMULATED_WARP_SIZE };

enum stop { STOP_EXCHANGE, STOP_BARRIER, STOP_EXIT };

struct warp {
    unsigned first_thread, size;
    unsigned order[EMULATED_WARP_SIZE], turn;
    unsigned stopped; /* how many lanes have reached `stop` at `line` */
    enum stop stop;
    int line;
    /* Two sets, since a lane gives its next value before the others have read the last. */
    uint32_t values[2][EMULATED_WARP_SIZE];
    unsigned exchanges;
};

struct emulated_index threadIdx, blockIdx, blockDim, gridDim;

/* The bounds of a section that mk/cuda.mk makes. */
extern char __start_shared_memory[], __stop_shared_memory[];

static const struct emulated_grid *running_grid;
static struct fiber host, threads[EMULATED_MAX_THREADS];
static struct warp warps[MAX_WARPS], *current;
static struct warp *runnable[MAX_WARPS];
static unsigned warp_count, runnable_count;
static unsigned stint, stint_left; /* exchanges that a warp may make before another gets a go */

static void shuffle(unsigned *order, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        unsigned other = random_below(i + 1);
        order[i] = i;
        order[i] = order[other];
        order[other] = i;
    }
}

static void choose_warp(void)
{
    unsigned chosen = random_below(runnable_count);
    current = runnable[chosen];
    runnable[chosen] = runnable[--runnable_count];
    stint_left = stint;
}

static void release_all_warps(void)
{
    for (runnable_count = 0; runnable_count < warp_count; runnable_count++) {
        struct warp *warp = runnable[runnable_count] = &warps[runnable_count];
        shuffle(warp->order, warp->size);
    }
    stint = random_below(4) ? UINT_MAX : 1 + random_below(16);
    choose_warp();
}

static void check_same_stop(const struct warp *warp, enum stop stop, int line)
{
    if (warp->stop != stop || warp->line != line)
        misuse("threads of block %u diverge: some wait at line %d, others at line %d (0: the end)",
               blockIdx.x, warp->line, line);
}

/* Every lane of the current warp has stopped. Returns false when the block is done. */
static bool schedule(void)
{
    current->stopped = 0;
    if (current->stop == STOP_EXCHANGE) {
        current->exchanges++;
        current->turn = random_below(current->size);
        if (--stint_left == 0) {
            runnable[runnable_count++] = current;
            choose_warp();
        }
    } else if (runnable_count) {
        choose_warp();
    } else {
        for (unsigned i = 0; i < warp_count; i++)
            check_same_stop(&warps[i], current->stop, current->line);
        if (current->stop == STOP_EXIT)
            return false;
        release_all_warps();
    }
    return true;
}

static struct fiber *next_lane(void)
{
    if (++current->turn >= current->size)
        current->turn = 0;
    threadIdx.x = current->first_thread + current->order[current->turn];
    return &threads[threadIdx.x];
}

static void stop_at(enum stop stop, int line)
{
    struct fiber *self = &threads[threadIdx.x];
    if (current->stopped++)
        check_same_stop(current, stop, line);
    current->stop = stop;
    current->line = line;
    fiber_switch(self, current->stopped < current->size || schedule() ? next_lane() : &host);
}

void emulated_barrier(int line)
{
    stop_at(STOP_BARRIER, line);
}

const uint32_t *emulated_exchange(unsigned mask, uint32_t value, int line)
{
    if (mask != UINT32_MAX || current->size != EMULATED_WARP_SIZE)
        misuse("line %d: only whole warps can exchange values", line);
    uint32_t *values = current->values[current->exchanges % 2];
    values[threadIdx.x % EMULATED_WARP_SIZE] = value;
    stop_at(STOP_EXCHANGE, line);
    return values;
}

static void serve_blocks(void)
{
    for (;;) {
        running_grid->call(running_grid->kernel, running_grid->argument);
        stop_at(STOP_EXIT, 0);
    }
}

void emulated_run_grid(const struct emulated_grid *grid)
{
    running_grid = grid;
    gridDim.x = grid->blocks;
    blockDim.x = grid->threads;
    warp_count = 0;
    for (unsigned thread = 0; thread < grid->threads; thread++) {
        if (!threads[thread].body)
            fiber_create(&threads[thread], serve_blocks);
        if (thread % EMULATED_WARP_SIZE == 0)
            warps[warp_count++] = (struct warp){.first_thread = thread};
        warps[warp_count - 1].size++;
    }

    unsigned *order = zeroed_or_abort(grid->blocks * sizeof *order);
    shuffle(order, grid->blocks);
    for (unsigned i = 0; i < grid->blocks; i++) {
        blockIdx.x = order[i];
        fill_with_junk(__start_shared_memory,
                       (uintptr_t)__stop_shared_memory - (uintptr_t)__start_shared_memory);
        release_all_warps();
        fiber_switch(&host, next_lane());
    }
    free(order);
}
