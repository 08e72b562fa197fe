/* The emulated device's identity, its errors, and the failures that tests inject. */
#include "device.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "gpu/driver.h"
#include "grid.h"

struct cuda_emulation cuda_emulation;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool has_context;

static long setting(const char *name)
{
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : 0;
}

__attribute__((constructor)) static void read_settings(void)
{
    cuda_emulation = (struct cuda_emulation){
        .failing_call = setting("EMULATED_FAILING_CALL"),
        .sticky = setting("EMULATED_STICKY"),
        .no_device = setting("EMULATED_NO_DEVICE"),
        .driver = (int)setting("EMULATED_DRIVER"),
        .arch = (int)setting("EMULATED_ARCH"),
        .corrupt = setting("EMULATED_CORRUPT"),
        .memory = setting("EMULATED_MEMORY"),
        .overstates_memory = setting("EMULATED_OVERSTATES_MEMORY"),
        .seed = setting("EMULATED_SEED"),
        .multiprocessors = (int)setting("EMULATED_MULTIPROCESSORS"),
    };
}

__attribute__((destructor)) static void report_at_exit(void)
{
    const char *path = getenv("EMULATED_CALLS_FILE");
    FILE *file = path ? fopen(path, "w") : NULL;
    if (file) {
        fprintf(file, "%ld\n", cuda_emulation.calls);
        fclose(file);
    }
    if (has_context)
        misuse("a context was left on the host program's thread");
    if (cuda_emulation.live_objects)
        misuse("%ld streams, events or allocations leaked", cuda_emulation.live_objects);
}

void misuse(const char *format, ...)
{
    char message[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "emulated CUDA: %s\n", message);
    abort();
}

void *zeroed_or_abort(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        abort();
    return memory;
}

unsigned random_below(unsigned limit)
{
    cuda_emulation.seed = cuda_emulation.seed * 6364136223846793005u + 1442695040888963407u;
    return (unsigned)((cuda_emulation.seed >> 32) * limit >> 32);
}

bool device_is_lost(void)
{
    return cuda_emulation.sticky && cuda_emulation.failed_call;
}

static cudaError_t begin_call_without_context(const char *name)
{
    pthread_mutex_lock(&lock);
    bool fails = ++cuda_emulation.calls == cuda_emulation.failing_call;
    if (fails)
        cuda_emulation.failed_call = name;
    if (cuda_emulation.no_device)
        return cudaErrorNoDevice;
    if (device_is_lost())
        return cudaErrorIllegalAddress;
    return fails ? cudaErrorUnknown : cudaSuccess;
}

cudaError_t begin_call(const char *name)
{
    if (!has_context)
        misuse("%s would use the host program's context, or leave it with another", name);
    return begin_call_without_context(name);
}

cudaError_t end_call(cudaError_t error)
{
    pthread_mutex_unlock(&lock);
    return error;
}

long long emulated_clock(void)
{
    static long long cycles;
    /* Only a block's first thread moves it, so that the order of the others does not matter. */
    return cycles += threadIdx.x ? 0 : cuda_emulation.clock_step;
}

const char *cudaGetErrorString(cudaError_t error)
{
    switch (error) {
    case cudaSuccess:
        return "no error";
    case cudaErrorMemoryAllocation:
        return "out of memory";
    case cudaErrorNoDevice:
        return "no CUDA-capable device is detected";
    default:
        return "injected failure";
    }
}

cudaError_t cudaDriverGetVersion(int *version)
{
    *version = cuda_emulation.driver ? cuda_emulation.driver : CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count)
{
    if (cuda_emulation.driver && cuda_emulation.driver < CUDART_VERSION)
        return cudaErrorInsufficientDriver;
    *count = 1;
    return end_call(begin_call_without_context(__func__));
}

static cudaError_t get_device(int *device, int ordinal)
{
    *device = ordinal;
    return end_call(begin_call_without_context(__func__));
}

static cudaError_t retain_primary_context(void **context, int device)
{
    *context = device ? NULL : &cuda_emulation;
    return end_call(begin_call_without_context(__func__));
}

/* These two change only the thread's own state, so they are not counted as calls to the device. */
static cudaError_t push_context(void *context)
{
    if (context != &cuda_emulation || has_context)
        misuse("pushing a context that does not exist, or was never popped");
    has_context = true;
    return cudaSuccess;
}

static cudaError_t pop_context(void **context)
{
    if (!has_context)
        misuse("popping the host program's context");
    has_context = false;
    *context = &cuda_emulation;
    return cudaSuccess;
}

cudaError_t sc_load_driver(struct sc_driver *driver)
{
    *driver = (struct sc_driver){get_device, retain_primary_context, push_context, pop_context};
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device)
{
    cudaError_t error = begin_call_without_context(__func__);
    if (device != 0)
        misuse("there is no device %d", device);
    const int arch = cuda_emulation.arch ? cuda_emulation.arch : SC_OLDEST_ARCH;
    if (!error)
        *properties = (struct cudaDeviceProp){
            .name = "Emulated GPU",
            .major = arch / 10,
            .minor = arch % 10,
            .multiProcessorCount =
                cuda_emulation.multiprocessors ? cuda_emulation.multiprocessors : 2};
    return end_call(error);
}
