/* Runs a kernel on the CPU: one block at a time, with a fiber for each thread. */
#ifndef EMULATION_GRID_H
#define EMULATION_GRID_H

#include <stddef.h>
#include <stdint.h>

#include "cuda_runtime_api.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { EMULATED_WARP_SIZE = 32, EMULATED_MAX_THREADS = 256 };

struct emulated_grid {
    unsigned blocks, threads;
    void (*kernel)(void);
    /* Gives the kernel its real type back, and calls it. */
    void (*call)(void (*kernel)(void), const void *argument);
    const void *argument;
    size_t argument_size;
};

/* Queues the grid with a copy of its argument. */
cudaError_t emulated_launch(const struct emulated_grid *grid, cudaStream_t stream);

/* Not reentrant. */
void emulated_run_grid(const struct emulated_grid *grid);

/* ---- For the running thread. `line` shows whether threads wait at the same place. ---- */

struct emulated_index {
    unsigned x;
};
extern struct emulated_index threadIdx, blockIdx, blockDim, gridDim;

long long emulated_clock(void);

void emulated_barrier(int line);

/* Returns the value of each lane in the warp, once all have given theirs. */
const uint32_t *emulated_exchange(unsigned mask, uint32_t value, int line);

#ifdef __cplusplus
}
#endif

#endif
