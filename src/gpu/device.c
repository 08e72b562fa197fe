#include "gpu/device.h"

#include <stdlib.h>

void sc_record_call(struct sc_calls *calls, cudaError_t result, const char *call)
{
    if (result == cudaSuccess)
        return;
    bool is_full = result == cudaErrorMemoryAllocation && !calls->status;
    calls->status = is_full ? SC_EDEVICE_FULL : SC_EDEVICE;
    calls->result = result;
    calls->call = call;
    if (!is_full && calls->context)
        sc_note_fault(calls->context, call, cudaGetErrorString(result));
}

bool sc_enter_call(struct sc_calls *calls)
{
    cudaError_t result = calls->gpu->driver.push_context(calls->gpu->cuda_context);
    sc_record_call(calls, result, "cuCtxPushCurrent");
    return result == cudaSuccess;
}

void sc_leave_call(struct sc_calls *calls, cudaError_t result, const char *call)
{
    void *popped;
    sc_record_call(calls, result, call);
    sc_record_call(calls, calls->gpu->driver.pop_context(&popped), "cuCtxPopCurrent");
}

void sc_free_device(struct sc_calls *calls, struct sc_cuda_buffer *buffer)
{
    if (buffer->data)
        SC_ALWAYS(calls, cudaFree, buffer->data);
    *buffer = (struct sc_cuda_buffer){0};
}

void sc_free_pinned(struct sc_calls *calls, struct sc_cuda_buffer *buffer)
{
    if (buffer->data)
        SC_ALWAYS(calls, cudaFreeHost, buffer->data);
    *buffer = (struct sc_cuda_buffer){0};
}

void sc_free_mirror(struct sc_calls *calls, struct sc_mirror *mirror)
{
    sc_free_device(calls, &mirror->device);
    sc_free_pinned(calls, &mirror->pinned);
}

void sc_reserve_device(struct sc_calls *calls, struct sc_cuda_buffer *buffer, size_t size)
{
    if (calls->status || size <= buffer->size)
        return;
    void *data = NULL;
    sc_free_device(calls, buffer);
    SC_TRY(calls, cudaMalloc, &data, size);
    if (!calls->status)
        *buffer = (struct sc_cuda_buffer){data, size};
}

void sc_reserve_pinned(struct sc_calls *calls, struct sc_cuda_buffer *buffer, size_t size)
{
    if (calls->status || size <= buffer->size)
        return;
    void *data = NULL;
    sc_free_pinned(calls, buffer);
    SC_TRY(calls, cudaHostAlloc, &data, size, cudaHostAllocDefault);
    if (!calls->status)
        *buffer = (struct sc_cuda_buffer){data, size};
}

void sc_reserve_mirror(struct sc_calls *calls, struct sc_mirror *mirror, size_t size)
{
    sc_reserve_device(calls, &mirror->device, size);
    sc_reserve_pinned(calls, &mirror->pinned, size);
}

struct sc_gpu_copy *sc_gpu_take_copy(struct sc_calls *calls, struct sc_gpu *gpu, size_t size)
{
    if (calls->status)
        return NULL;
    pthread_mutex_lock(&gpu->lock);
    struct sc_gpu_copy *copy = gpu->spare_copies;
    if (copy)
        gpu->spare_copies = copy->next;
    pthread_mutex_unlock(&gpu->lock);
    if (copy || (copy = calloc(1, sizeof *copy)))
        sc_reserve_device(calls, &copy->memory, size);
    else
        calls->status = SC_EDEVICE_FULL;
    return copy;
}

void sc_gpu_drop_copy(struct sc_gpu *gpu, struct sc_gpu_copy *copy)
{
    pthread_mutex_lock(&gpu->lock);
    copy->next = gpu->spare_copies;
    gpu->spare_copies = copy;
    pthread_mutex_unlock(&gpu->lock);
}

void sc_gpu_free_spare_copies(struct sc_calls *calls, struct sc_gpu *gpu)
{
    pthread_mutex_lock(&gpu->lock);
    struct sc_gpu_copy *copies = gpu->spare_copies;
    gpu->spare_copies = NULL;
    pthread_mutex_unlock(&gpu->lock);
    for (struct sc_gpu_copy *copy; (copy = copies); free(copy)) {
        copies = copy->next;
        sc_free_device(calls, &copy->memory);
    }
}
