#include "core/backend/choice.h"

#include "core/util/thread_pool.h"
#include "platform/platform.h"

#define TOO_LITTLE_FOR_A_GPU "a GPU could take too little of this job"

/* Gives the stream its share of the queues, or none, and the threads and frames to suit. Needs the
 * device's lock. */
static void set_share(struct sc_dispatch *dispatch, bool uses_gpu)
{
    struct sc_context *context = dispatch->context;
    struct sc_tenant *tenant = &dispatch->tenant;
    int threads = context->params.threads, queues = 0;
    if (uses_gpu)
        queues = sc_div_up(tenant->engine.queues,
                           sc_batches_frames(context) ? tenant->device->streams_open : 1);
    if (queues == tenant->limit)
        return;
    tenant->limit = queues;
    pthread_cond_broadcast(&tenant->device->queue_freed);
    dispatch->is_offered = uses_gpu;
    dispatch->frames_in_flight = uses_gpu ? sc_frames_in_flight(context, queues) : 2 * threads;

    /* Each queue gets a thread, which mostly sleeps, so that the caller's stays free to push. */
    if (context->params.frames != 1)
        sc_thread_pool_resize(context->pool, sc_max(threads, queues), !uses_gpu);
}

static void join_device(struct sc_dispatch *dispatch)
{
    struct sc_tenant *tenant = &dispatch->tenant;
    if (!tenant->backend)
        tenant->backend = sc_device_engine(tenant->device, &tenant->engine, dispatch->context);
}

static double pixels_of_a_frame(const struct sc_context *context)
{
    return (double)context->shape.width * context->shape.height;
}

/* Does what the device's pace has decided. Needs its lock. Returns false if the device failed. */
static bool follow_pace(struct sc_dispatch *dispatch)
{
    struct sc_context *context = dispatch->context;
    struct sc_device *device = dispatch->tenant.device;
    const struct sc_pace *pace = &device->pace;
    if (pace->stage == SC_PACE_STARTING && !device->trial)
        sc_device_begin_trial(device, context);
    bool uses_gpu = sc_pace_uses_gpu(pace);
    if (uses_gpu || pace->stage == SC_PACE_READY)
        join_device(dispatch);
    if (uses_gpu)
        dispatch->tail =
            (int64_t)(pace->cpu_rate * (double)pace->latency_ns / pixels_of_a_frame(context));
    set_share(dispatch, uses_gpu && !dispatch->device_failed);
    dispatch->is_let_go = pace->stage == SC_PACE_LET_GO;
    /* This repeats after each frame, because queues that were lent come back one by one. */
    if (dispatch->is_let_go && !device->is_wanted)
        sc_device_trim(device, 0, context);

    dispatch->reason = pace->is_mostly_other_work      ? TOO_LITTLE_FOR_A_GPU
                       : pace->stage == SC_PACE_CPU    ? "too short a job for a GPU"
                       : pace->stage == SC_PACE_NO_GPU ? "no usable GPU"
                       : pace->stage == SC_PACE_LET_GO ? "the GPU did not help"
                       : uses_gpu                      ? "a long job, much of it carving"
                                                       : "the GPU was still starting";
    if (device->trial_status != SC_EDEVICE)
        return true;
    sc_note_fault(context, device->trial->fault, NULL);
    return false;
}

static int enter_device(struct sc_dispatch *dispatch)
{
    struct sc_context *context = dispatch->context;
    struct sc_device *device = dispatch->tenant.device;
    int status = sc_is_automatic(dispatch) ? SC_OK : sc_device_start(device, context);
    pthread_mutex_lock(&device->lock);
    device->streams_open++;
    device->streams_seen++;
    if (sc_is_automatic(dispatch)) {
        if (device->is_eager && device->pace.stage == SC_PACE_CPU)
            device->pace.stage = SC_PACE_STARTING;
        status = follow_pace(dispatch) ? SC_OK : SC_EDEVICE;
    } else if (!status) {
        device->is_wanted = true;
        join_device(dispatch);
        set_share(dispatch, true);
    }
    pthread_mutex_unlock(&device->lock);
    if (status == SC_EUNSUPPORTED)
        return sc_fail(context, status, "the %s backend cannot run: %s",
                       sc_backend_name(context->params.backend), context->fault);
    return status ? sc_dispatch_lose_device(dispatch) : SC_OK;
}

int sc_choose_backend(struct sc_dispatch *dispatch, struct sc_context *context)
{
    const sc_params *params = &context->params;
    dispatch->context = context;
    dispatch->reason = "asked for";
    dispatch->frames_left = params->frames;
    /* Frames finish out of order, so each thread needs a next one waiting. */
    dispatch->frames_in_flight = 2 * params->threads;
    int status = sc_queues_open(&dispatch->cpu, context);
    if (!status && !(context->pool = sc_thread_pool_create(params->threads)))
        status = sc_no_memory(context);
    /* Unless frames are batched, copying one to the device costs the CPU all that it saves. */
    if (sc_is_automatic(dispatch) && !sc_batches_frames(context)) {
        dispatch->reason = TOO_LITTLE_FOR_A_GPU;
    } else if (!status && params->backend != SC_BACKEND_CPU) {
        dispatch->tenant.device = params->device;
        dispatch->owns_device = !params->device;
        status = dispatch->owns_device && sc_device_open(&dispatch->tenant.device, 0)
                     ? sc_no_memory(context)
                     : enter_device(dispatch);
    }
    dispatch->most_in_flight = dispatch->frames_in_flight;
    if (sc_batches_frames(context))
        dispatch->most_in_flight =
            sc_max(sc_frames_in_flight(context, SC_MAX_QUEUES), 2 * params->threads);
    return status;
}

/* Describes a frame for the pace, assuming that later streams are like this one. Needs the lock. */
static struct sc_pace_frame describe_frame(const struct sc_dispatch *dispatch, int64_t pulled,
                                           int64_t carving_ns)
{
    const struct sc_context *context = dispatch->context;
    const struct sc_tenant *tenant = &dispatch->tenant;
    double pixels = pixels_of_a_frame(context), frames = (double)context->params.frames;
    double open = tenant->device->streams_open;
    double to_come = (double)context->params.streams - (double)tenant->device->streams_seen;
    double left = (frames - (double)pulled) * open + (to_come > 0 ? to_come * frames : 0);
    double in_flight = sc_frames_in_flight(context, tenant->engine.queues);
    return (struct sc_pace_frame){.now_ns = sc_clock_ns(),
                                  .pixels = pixels,
                                  .left = (double)pulled > frames ? -1 : left * pixels,
                                  .in_flight = in_flight * pixels,
                                  .process_ns = sc_process_cpu_ns(),
                                  .carving_ns = carving_ns};
}

void sc_review_backend(struct sc_dispatch *dispatch, int64_t pulled, int64_t carving_ns)
{
    struct sc_device *device = dispatch->tenant.device;
    if (!device)
        return;
    bool works = true;
    pthread_mutex_lock(&device->lock);
    if (sc_is_automatic(dispatch)) {
        if (device->pace.stage == SC_PACE_READY)
            join_device(dispatch);
        sc_pace_count(&device->pace, describe_frame(dispatch, pulled, carving_ns));
        works = follow_pace(dispatch);
    } else {
        set_share(dispatch, true);
    }
    pthread_mutex_unlock(&device->lock);
    if (!works)
        sc_dispatch_lose_device(dispatch);
}

void sc_describe_backend(const struct sc_dispatch *dispatch, sc_stats *stats)
{
    bool fell_back = dispatch->device_failed && sc_is_automatic(dispatch);
    bool is_on_device = sc_is_automatic(dispatch)
                            ? dispatch->device_used && !fell_back && !dispatch->is_let_go
                            : dispatch->tenant.backend != NULL;
    stats->backend = is_on_device ? dispatch->tenant.backend->name : "cpu";
    stats->backend_reason = fell_back ? "the GPU failed" : dispatch->reason;
}

static int leave(struct sc_dispatch *dispatch)
{
    struct sc_device *device = dispatch->tenant.device;
    dispatch->tenant.device = NULL;
    if (!device)
        return SC_OK;
    if (dispatch->owns_device)
        return sc_device_destroy(device, dispatch->context);
    pthread_mutex_lock(&device->lock);
    device->streams_open--;
    /* The limit on queues is lifted, because the next stream's frames may be smaller. */
    if (dispatch->tenant.found_it_full)
        device->queue_limit = SC_MAX_QUEUES;
    pthread_cond_broadcast(&device->queue_freed);
    pthread_mutex_unlock(&device->lock);
    return SC_OK;
}

int sc_leave_device(struct sc_dispatch *dispatch)
{
    return leave(dispatch) ? sc_dispatch_lose_device(dispatch) : SC_OK;
}

void sc_close_backend(struct sc_dispatch *dispatch)
{
    leave(dispatch);
    sc_queues_close(&dispatch->cpu);
}
