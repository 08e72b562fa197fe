/* For tests only: asynchronous copies to shared memory. A copy is made as late as CUDA allows, so
 * that a missing wait gives wrong bytes. */
#ifndef EMULATION_CUDA_PIPELINE_PRIMITIVES_H
#define EMULATION_CUDA_PIPELINE_PRIMITIVES_H

#include <stdlib.h>
#include <string.h>

#include "grid.h"

struct emulated_pipeline {
    static constexpr int MAX_COPIES = 16;
    struct {
        void *to;
        const void *from;
        size_t size;
    } copies[MAX_COPIES];
    int count, committed;
};
inline emulated_pipeline emulated_pipelines[EMULATED_MAX_THREADS];

static inline void __pipeline_memcpy_async(void *to, const void *from, size_t size)
{
    emulated_pipeline &own = emulated_pipelines[threadIdx.x];
    if ((size != 4 && size != 8 && size != 16) || (uintptr_t(to) | uintptr_t(from)) % size ||
        own.count == own.MAX_COPIES)
        abort();
    own.copies[own.count++] = {to, from, size};
}

static inline void __pipeline_commit()
{
    emulated_pipeline &own = emulated_pipelines[threadIdx.x];
    own.committed = own.count;
}

/* Only a wait for every copy is emulated. */
static inline void __pipeline_wait_prior(size_t batches_left)
{
    emulated_pipeline &own = emulated_pipelines[threadIdx.x];
    if (batches_left || own.committed != own.count)
        abort();
    for (int i = 0; i < own.count; i++)
        memcpy(own.copies[i].to, own.copies[i].from, own.copies[i].size);
    own.count = own.committed = 0;
}

#endif
