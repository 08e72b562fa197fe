#include "gpu/device.h"

#include <stdlib.h>

/* For the frames in flight: the caller's, their pinned copies and their results. */
#define HOST_BYTES ((size_t)3 << 30)

void sc_record_call(struct sc_calls *calls, cudaError_t result, const char *call)
{
    if (result == cudaErrorMemoryAllocation && !calls->status) {
        calls->status = SC_EDEVICE_FULL;
    } else if (result != cudaSuccess) {
        calls->status = SC_EDEVICE;
        sc_note_fault(calls->context, call, cudaGetErrorString(result));
    }
}

void sc_free_device(struct sc_calls *calls, struct sc_cuda_buffer *buffer)
{
    if (buffer->data)
        SC_ALWAYS(calls, cudaFree, buffer->data);
    *buffer = (struct sc_cuda_buffer){0};
}

static void free_pinned(struct sc_calls *calls, struct sc_cuda_buffer *buffer)
{
    if (buffer->data)
        SC_ALWAYS(calls, cudaFreeHost, buffer->data);
    *buffer = (struct sc_cuda_buffer){0};
}

void sc_free_mirror(struct sc_calls *calls, struct sc_mirror *mirror)
{
    sc_free_device(calls, &mirror->device);
    free_pinned(calls, &mirror->pinned);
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

void sc_reserve_mirror(struct sc_calls *calls, struct sc_mirror *mirror, size_t size)
{
    sc_reserve_device(calls, &mirror->device, size);
    if (calls->status || size <= mirror->pinned.size)
        return;
    void *data = NULL;
    free_pinned(calls, &mirror->pinned);
    SC_TRY(calls, cudaHostAlloc, &data, size, cudaHostAllocDefault);
    if (!calls->status)
        mirror->pinned = (struct sc_cuda_buffer){data, size};
}

int sc_device_probe(char *text, size_t size)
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

/* An estimate. If it is too high, core closes queues as allocations fail. */
static int queues_that_fit(struct sc_calls *calls, const sc_picture *shape)
{
    struct cudaDeviceProp properties = {0};
    size_t free_bytes = 0, total_bytes;
    SC_TRY(calls, cudaGetDeviceProperties, &properties, 0);
    SC_TRY(calls, cudaMemGetInfo, &free_bytes, &total_bytes);
    sc_picture frame = *shape;
    size_t frame_bytes = sc_picture_lay_out(&frame, NULL);
    size_t on_device = free_bytes / (2 * frame_bytes + 7 * (size_t)shape->width * shape->height);
    size_t on_host = HOST_BYTES / (4 * frame_bytes);
    size_t most = on_device < on_host ? on_device : on_host;

    const sc_params *params = &calls->context->params;
    /* Only whole seams take long enough on the device to need a crowd of frames. */
    bool searches = params->look == SC_LOOK_CLASSIC && params->temporal == SC_TEMPORAL_OFF;
    int wanted = searches ? 2 * properties.multiProcessorCount : params->threads + SC_QUEUE_STREAMS;
    if (params->frames > 0 && params->frames < wanted)
        wanted = (int)params->frames;
    return sc_clamp(most < (size_t)wanted ? (int)most : wanted, 1, SC_MAX_QUEUES);
}

int sc_device_open(struct sc_engine *engine, const sc_picture *shape)
{
    struct sc_calls calls = {engine->context, SC_OK};
    struct sc_device *device = engine->device = malloc(sizeof *device);
    if (!device) {
        sc_note_fault(engine->context, "out of memory", NULL);
        return SC_EDEVICE;
    }
    *device = (struct sc_device){.context = engine->context,
                                 .lock = PTHREAD_MUTEX_INITIALIZER,
                                 .changed = PTHREAD_COND_INITIALIZER};
    engine->queues = queues_that_fit(&calls, shape);
    engine->frames_in_flight = engine->queues + sc_div_up(engine->queues, 4);
    device->batch_size = sc_div_up(engine->queues, SC_SEARCH_STREAMS);
    for (int i = 0; i < SC_QUEUE_STREAMS; i++)
        SC_TRY(&calls, cudaStreamCreateWithFlags, &device->streams[i], cudaStreamNonBlocking);
    if (calls.status == SC_EDEVICE_FULL)
        sc_note_fault(engine->context, "too little GPU memory to start", NULL);
    return calls.status;
}

int sc_device_close(struct sc_engine *engine)
{
    struct sc_calls calls = {engine->context, SC_OK};
    struct sc_device *device = engine->device;
    if (!device)
        return SC_OK;
    for (int i = 0; i < SC_SEARCH_STREAMS; i++) {
        struct sc_search_channel *channel = &device->channels[i];
        if (channel->stream)
            SC_ALWAYS(&calls, cudaStreamDestroy, channel->stream);
        if (channel->done)
            SC_ALWAYS(&calls, cudaEventDestroy, channel->done);
        sc_free_mirror(&calls, &channel->jobs);
    }
    for (int i = 0; i < SC_QUEUE_STREAMS; i++)
        if (device->streams[i])
            SC_ALWAYS(&calls, cudaStreamDestroy, device->streams[i]);
    pthread_cond_destroy(&device->changed);
    pthread_mutex_destroy(&device->lock);
    free(device);
    engine->device = NULL;
    return calls.status;
}
