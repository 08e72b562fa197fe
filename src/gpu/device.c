#include "gpu/device.h"

#include <stdlib.h>

#include "gpu/searches.h"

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

int sc_gpu_probe(char *text, size_t size)
{
    int count = 0;
    struct cudaDeviceProp properties;
    cudaError_t result = cudaGetDeviceCount(&count);
    if (result == cudaErrorInsufficientDriver || result == cudaErrorNoDevice ||
        (result == cudaSuccess && !count)) {
        snprintf(text, size, "%s",
                 result == cudaErrorInsufficientDriver ? "no NVIDIA driver, or too old a one"
                                                       : "no CUDA device");
        return SC_EUNSUPPORTED;
    }
    if (result == cudaSuccess)
        result = cudaGetDeviceProperties(&properties, 0);
    snprintf(text, size, "%s",
             result == cudaSuccess ? properties.name : cudaGetErrorString(result));
    return result == cudaSuccess ? SC_OK : SC_EDEVICE;
}

/* The context is never released, just as the runtime keeps its own: making it takes a third of a
 * second, which a program that opens one stream after another would pay each time. */
static void find_context(struct sc_calls *calls, struct sc_gpu *gpu)
{
    int device = 0;
    sc_record_call(calls, sc_load_driver(&gpu->driver), "libcuda.so.1");
    if (!calls->status)
        sc_record_call(calls, gpu->driver.get_device(&device, 0), "cuDeviceGet");
    if (!calls->status)
        sc_record_call(calls, gpu->driver.retain_primary_context(&gpu->cuda_context, device),
                       "cuDevicePrimaryCtxRetain");
}

int sc_gpu_start(struct sc_gpu **out, struct sc_context *context)
{
    struct sc_gpu *gpu = *out = malloc(sizeof *gpu);
    if (!gpu) {
        sc_note_fault(context, "out of memory", NULL);
        return SC_EDEVICE;
    }
    *gpu = (struct sc_gpu){.lock = PTHREAD_MUTEX_INITIALIZER};
    struct sc_calls calls = {.context = context, .gpu = gpu};
    struct cudaDeviceProp properties = {0};
    size_t total_memory;
    find_context(&calls, gpu);
    SC_TRY(&calls, cudaGetDeviceProperties, &properties, 0);
    SC_TRY(&calls, cudaMemGetInfo, &gpu->memory, &total_memory);
    gpu->multiprocessors = properties.multiProcessorCount;
    for (int i = 0; i < SC_QUEUE_STREAMS; i++)
        SC_TRY(&calls, cudaStreamCreateWithFlags, &gpu->streams[i], cudaStreamNonBlocking);
    gpu->searches = sc_searches_open(&calls);
    if (calls.status == SC_EDEVICE_FULL)
        sc_note_fault(context, "too little GPU memory to start", NULL);
    return calls.status ? SC_EDEVICE : SC_OK;
}

int sc_gpu_stop(struct sc_gpu *gpu, struct sc_context *context)
{
    struct sc_calls calls = {.context = context, .gpu = gpu};
    sc_gpu_free_spare_copies(&calls, gpu);
    sc_searches_close(&calls, gpu->searches);
    for (int i = 0; i < SC_QUEUE_STREAMS; i++)
        if (gpu->streams[i])
            SC_ALWAYS(&calls, cudaStreamDestroy, gpu->streams[i]);
    pthread_mutex_destroy(&gpu->lock);
    free(gpu);
    return calls.status;
}
