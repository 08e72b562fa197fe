#include "gpu/start.h"

#include <stdlib.h>

#include "gpu/searches.h"

static void describe_old_driver(char *text, size_t size)
{
    int version = 0; /* 1000 times the major number, plus 10 times the minor */
    if (cudaDriverGetVersion(&version) != cudaSuccess || !version)
        snprintf(text, size, "no NVIDIA driver");
    else
        snprintf(text, size,
                 "the NVIDIA driver is too old: it has CUDA %d.%d, and this build needs %d",
                 version / 1000, version % 1000 / 10, CUDART_VERSION / 1000);
}

int sc_gpu_probe(char *text, size_t size)
{
    int count = 0;
    struct cudaDeviceProp card;
    cudaError_t result = cudaGetDeviceCount(&count);
    if (result == cudaErrorInsufficientDriver) {
        describe_old_driver(text, size);
        return SC_EUNSUPPORTED;
    }
    if (result == cudaErrorNoDevice || (result == cudaSuccess && !count)) {
        snprintf(text, size, "no CUDA device");
        return SC_EUNSUPPORTED;
    }
    if (result == cudaSuccess)
        result = cudaGetDeviceProperties(&card, 0);
    /* CUDA lists a card that it has no code for, and fails only at the first launch. */
    if (result == cudaSuccess && 10 * card.major + card.minor < SC_OLDEST_ARCH) {
        snprintf(text, size,
                 "%s is too old: its compute capability is %d.%d, and this build needs %d.%d",
                 card.name, card.major, card.minor, SC_OLDEST_ARCH / 10, SC_OLDEST_ARCH % 10);
        return SC_EUNSUPPORTED;
    }
    snprintf(text, size, "%s", result == cudaSuccess ? card.name : cudaGetErrorString(result));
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
