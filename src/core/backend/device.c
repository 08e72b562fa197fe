#include "core/backend/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/backend/self_check.h"
#include "platform/platform.h"

#define DEFAULT_MEMORY ((size_t)3 << 30)
/* These queues, beyond one for each CPU thread, keep the device busy while the threads work. */
#define SPARE_QUEUES 2
/* Batched frames finish out of order, so some queues need a next one waiting. */
#define QUARTER_FRAMES_PER_QUEUE 5

#ifndef SC_EAGER_DEVICE
#define SC_EAGER_DEVICE false
#endif

/* Returns NULL and says why if there is no module that fits. It is never unloaded: CUDA's runtime
 * has threads and exit handlers. */
static const struct sc_cuda_module *load_cuda(char *why, size_t size)
{
    struct sc_module_fault fault;
    const struct sc_cuda_module *module =
        sc_load_module("cuda", "seamcarve_cuda_module", true, &fault);
    if (module)
        return module;
    if (fault.kind == SC_MODULE_MISSING)
        snprintf(why, size, "this build has no CUDA support");
    else if (fault.kind == SC_MODULE_UNLOADABLE)
        snprintf(why, size, "cannot load the CUDA module: %s", fault.detail);
    else
        snprintf(why, size, "the CUDA module is from version %s", fault.detail);
    return NULL;
}

int sc_probe_device(char *text, size_t size)
{
    const struct sc_cuda_module *module = load_cuda(text, size);
    return module ? module->probe(text, size) : SC_EUNSUPPORTED;
}

int sc_device_open(sc_device **out, size_t memory)
{
    sc_device *device = *out = malloc(sizeof *device);
    if (!device)
        return SC_ENOMEM;
    *device = (sc_device){.memory = memory ? memory : DEFAULT_MEMORY,
                          .is_eager = SC_EAGER_DEVICE,
                          .start_lock = PTHREAD_MUTEX_INITIALIZER,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .queue_freed = PTHREAD_COND_INITIALIZER,
                          .queue_limit = SC_MAX_QUEUES};
    return SC_OK;
}

size_t sc_device_memory(sc_device *device)
{
    pthread_mutex_lock(&device->lock);
    size_t memory = device->is_wanted || sc_pace_uses_gpu(&device->pace) ? device->memory : 0;
    pthread_mutex_unlock(&device->lock);
    return memory;
}

static int start(struct sc_device *device, struct sc_context *context)
{
    char why[SC_FAULT_SIZE];
    device->cuda = load_cuda(why, sizeof why);
    int status = device->cuda ? device->cuda->probe(why, sizeof why) : SC_EUNSUPPORTED;
    if (!status)
        return device->cuda->start(&device->gpu, context);
    sc_note_fault(context, why, NULL);
    return status;
}

int sc_device_start(struct sc_device *device, struct sc_context *context)
{
    pthread_mutex_lock(&device->start_lock);
    if (!device->was_started) {
        device->was_started = true;
        device->status = start(device, context);
        memcpy(device->fault, context->fault, sizeof device->fault);
    } else if (device->status) {
        sc_note_fault(context, device->fault, NULL);
    }
    pthread_mutex_unlock(&device->start_lock);
    return device->status;
}

int sc_frames_in_flight(const struct sc_context *context, int queues)
{
    return sc_batches_frames(context) ? sc_div_up(queues * QUARTER_FRAMES_PER_QUEUE, 4)
                                      : 2 * queues;
}

const struct sc_backend *sc_device_engine(const struct sc_device *device, struct sc_engine *engine,
                                          struct sc_context *context)
{
    const sc_params *params = &context->params;
    bool is_batched = sc_batches_frames(context);
    const struct sc_backend *backend =
        is_batched || params->backend == SC_BACKEND_GPU ? &device->cuda->gpu : &sc_backend_het;
    *engine = (struct sc_engine){.context = context, .cuda = device->cuda, .gpu = device->gpu};
    backend->open(engine);

    /* Batching holds more frames than the caller otherwise would, and their results. */
    if (is_batched)
        engine->queue_memory += engine->sizes.picture * 2 * QUARTER_FRAMES_PER_QUEUE / 4;
    else
        engine->queues = sc_min(engine->queues, params->threads + SPARE_QUEUES);
    if (device->memory / engine->queue_memory < (size_t)engine->queues)
        engine->queues = (int)(device->memory / engine->queue_memory);
    if (params->frames > 0 && params->frames < engine->queues)
        engine->queues = (int)params->frames;
    engine->queues = sc_max(engine->queues, 1);
    return backend;
}

/* Copies a stream's settings for the trial, without pointers, since the stream may close first. */
static struct sc_context *trial_context(const struct sc_context *like)
{
    struct sc_context *context = malloc(sizeof *context);
    if (!context)
        return NULL;
    *context = (struct sc_context){
        .params = SC_PARAMS(.threads = 1, .simd = like->params.simd, .energy = like->params.energy,
                            .backend = SC_BACKEND_GPU, .look = like->params.look, .frames = 1),
        .shape = like->shape,
        .sizes = {like->sizes[0]},
        .size_count = 1,
        .callback_lock = PTHREAD_MUTEX_INITIALIZER};
    return context;
}

static int try_device(struct sc_device *device, int64_t *latency_ns)
{
    int status = sc_device_start(device, device->trial);
    if (status)
        return status;
    struct sc_engine engine;
    const struct sc_backend *backend = sc_device_engine(device, &engine, device->trial);
    return sc_check_device(backend, &engine, device->is_eager ? NULL : latency_ns);
}

static void *run_trial(void *argument)
{
    struct sc_device *device = argument;
    /* As sc_start_thread() asks. */
    pthread_mutex_lock(&device->lock);
    pthread_mutex_unlock(&device->lock);
    int64_t latency_ns = 0;
    int status = try_device(device, &latency_ns);
    pthread_mutex_lock(&device->lock);
    device->trial_status = status;
    device->pace.latency_ns = latency_ns;
    device->pace.stage = status ? SC_PACE_NO_GPU : SC_PACE_READY;
    pthread_mutex_unlock(&device->lock);
    return NULL;
}

void sc_device_begin_trial(struct sc_device *device, const struct sc_context *like)
{
    device->trial = trial_context(like);
    if (device->trial && device->is_eager) {
        device->trial_status = try_device(device, NULL);
        device->pace.stage = device->trial_status ? SC_PACE_NO_GPU : SC_PACE_KEPT;
        return;
    }
    device->has_starter = device->trial && sc_start_thread(&device->starter, run_trial, device);
    if (!device->has_starter)
        device->pace.stage = SC_PACE_NO_GPU;
}

void sc_device_forget(struct sc_device *device, struct sc_lease *lease)
{
    device->queues--;
    device->memory_used -= lease->memory;
    free(lease);
}

int sc_device_trim(struct sc_device *device, int queues, struct sc_context *context)
{
    int status = SC_OK;
    while (device->idle && device->queues > queues) {
        struct sc_lease *lease = device->idle;
        device->idle = lease->next;
        if (lease->backend->close_queue(lease->queue, context))
            status = SC_EDEVICE;
        sc_device_forget(device, lease);
    }
    return status;
}

int sc_device_destroy(struct sc_device *device, struct sc_context *context)
{
    if (device->has_starter)
        pthread_join(device->starter, NULL);
    int status = sc_device_trim(device, 0, context);
    if (device->gpu && device->cuda->stop(device->gpu, context))
        status = SC_EDEVICE;
    if (device->trial)
        sc_context_destroy(device->trial);
    free(device->trial);
    pthread_cond_destroy(&device->queue_freed);
    pthread_mutex_destroy(&device->lock);
    pthread_mutex_destroy(&device->start_lock);
    free(device);
    return status;
}

/* A fault at this point is ignored, because every stream has already received its results. */
void sc_device_close(sc_device *device)
{
    struct sc_context unheard = {.callback_lock = PTHREAD_MUTEX_INITIALIZER};
    if (device)
        sc_device_destroy(device, &unheard);
    sc_context_destroy(&unheard);
}
