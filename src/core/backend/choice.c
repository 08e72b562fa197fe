#include "core/backend/choice.h"

#include "core/backend/cuda_module.h"
#include "core/backend/self_check.h"
#include "core/util/thread_pool.h"

/* Starting CUDA takes up to a second, which only this many pixels, about half a minute of 1080p,
 * can win back. */
#ifndef SC_DEVICE_WORTHWHILE
#define SC_DEVICE_WORTHWHILE 2000000000
#endif

static bool is_long_job(const sc_params *params, const sc_picture *shape)
{
    int64_t pixels = (int64_t)shape->width * shape->height;
    int64_t frames_needed = (SC_DEVICE_WORTHWHILE + pixels - 1) / pixels;
    int64_t streams = params->streams > 1 ? params->streams : 1;
    return (params->frames > 1 ? params->frames : 1) > (frames_needed - 1) / streams;
}

/* Returns SC_EUNSUPPORTED if there is no device at all. */
static int open_device(struct sc_dispatch *dispatch, const sc_picture *shape)
{
    struct sc_context *context = dispatch->context;
    char why[sizeof context->fault];
    const struct sc_cuda_module *cuda = sc_load_cuda(why, sizeof why);
    int status = cuda ? cuda->probe(why, sizeof why) : SC_EUNSUPPORTED;
    if (status) {
        sc_note_fault(context, why, NULL);
        return status;
    }
    const struct sc_backend *backend =
        context->params.backend == SC_BACKEND_GPU ? &cuda->gpu : &sc_backend_het;
    status = sc_queues_open(&dispatch->device, backend,
                            (struct sc_engine){.context = context, .cuda = cuda}, shape);
    if (!status)
        dispatch->device_name = backend->name;
    return status == SC_EDEVICE_FULL ? SC_EDEVICE : status;
}

int sc_choose_backend(struct sc_dispatch *dispatch, struct sc_context *context,
                      const sc_picture *shape)
{
    enum sc_backend_id wanted = context->params.backend;
    bool automatic = wanted == SC_BACKEND_AUTO;
    dispatch->context = context;
    dispatch->reason = automatic ? "too short a job for a GPU" : "asked for";
    int status = sc_queues_open(&dispatch->cpu, &sc_backend_cpu,
                                (struct sc_engine){.context = context}, shape);
    if (!status && (automatic ? is_long_job(&context->params, shape) : wanted != SC_BACKEND_CPU)) {
        status = open_device(dispatch, shape);
        if (automatic)
            dispatch->reason = status ? "no usable GPU" : "a long job, and a GPU that works";
        if (status == SC_EUNSUPPORTED)
            status = automatic ? SC_OK
                               : sc_fail(context, status, "the %s backend cannot run: %s",
                                         sc_backend_name(wanted), context->fault);
    }

    /* Each queue has a thread, though on a device it mostly sleeps. */
    const struct sc_engine *engine =
        dispatch->device_name ? &dispatch->device.engine : &dispatch->cpu.engine;
    dispatch->frames_in_flight = engine->frames_in_flight;
    if (!(context->pool = sc_thread_pool_create(sc_max(engine->queues, context->params.threads))))
        return sc_no_memory(context);
    if (!status && automatic && dispatch->device_name)
        status = sc_check_device(dispatch);
    return status == SC_EDEVICE ? sc_dispatch_lose_device(dispatch) : status;
}
