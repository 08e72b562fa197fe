/* The emulated device's identity, its errors, and the failures that tests inject. */
#include "device.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "model.h"

struct cuda_emulation cuda_emulation;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* As in CUDA, an error that the caller has dealt with stays here until it is asked for. */
static _Thread_local cudaError_t last_error;
static _Thread_local bool has_set_device;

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
        .corrupt = setting("EMULATED_CORRUPT"),
        .memory = setting("EMULATED_MEMORY"),
        .overstates_memory = setting("EMULATED_OVERSTATES_MEMORY"),
        .seed = setting("EMULATED_SEED"),
        .multiprocessors = (int)setting("EMULATED_MULTIPROCESSORS"),
        .search_us = setting("EMULATED_SEARCH_US"),
        .kernel_us = setting("EMULATED_KERNEL_US"),
        .copy_us = setting("EMULATED_COPY_US"),
        .start_us = setting("EMULATED_START_US"),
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

cudaError_t begin_call(const char *name)
{
    pthread_mutex_lock(&lock);
    if (!cuda_emulation.calls && cuda_emulation.start_us)
        sleep_until(now_ns() + cuda_emulation.start_us * 1000);
    bool fails = ++cuda_emulation.calls == cuda_emulation.failing_call;
    if (fails)
        cuda_emulation.failed_call = name;
    if (cuda_emulation.no_device)
        return cudaErrorNoDevice;
    if (device_is_lost())
        return cudaErrorIllegalAddress;
    return fails ? cudaErrorUnknown : cudaSuccess;
}

cudaError_t end_call(cudaError_t error)
{
    pthread_mutex_unlock(&lock);
    if (error)
        last_error = error;
    return error;
}

cudaError_t cudaGetLastError(void)
{
    end_call(begin_call(__func__));
    cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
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

cudaError_t cudaGetDeviceCount(int *count)
{
    cudaError_t error = begin_call(__func__);
    if (!error)
        *count = cuda_emulation.has_two_devices ? 2 : 1;
    return end_call(error);
}

cudaError_t cudaSetDevice(int device)
{
    cudaError_t error = begin_call(__func__);
    has_set_device = device == 0;
    return end_call(error);
}

void check_current_device(void)
{
    if (cuda_emulation.has_two_devices && !has_set_device)
        misuse("this thread is on another device");
}

cudaError_t cudaSetDeviceFlags(unsigned flags)
{
    (void)flags;
    return end_call(begin_call(__func__));
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device)
{
    cudaError_t error = begin_call(__func__);
    if (device != 0)
        misuse("there is no device %d", device);
    if (!error)
        *properties = (struct cudaDeviceProp){
            .name = "Emulated GPU",
            .multiProcessorCount =
                cuda_emulation.multiprocessors ? cuda_emulation.multiprocessors : 2};
    return end_call(error);
}
