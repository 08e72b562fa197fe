#include "core/backend/dispatch.h"

static bool may_fall_back(const struct sc_dispatch *dispatch)
{
    return dispatch->context->params.backend == SC_BACKEND_AUTO;
}

int sc_dispatch_lose_device(struct sc_dispatch *dispatch)
{
    struct sc_context *context = dispatch->context;
    bool first = !atomic_exchange(&dispatch->device_failed, true);
    if (first && may_fall_back(dispatch))
        sc_warn_of_fallback(context);
    else if (first)
        sc_log(context, SC_LOG_ERROR, "the %s backend failed: %s",
               sc_backend_name(context->params.backend), context->fault);
    return may_fall_back(dispatch) ? SC_OK : SC_EDEVICE;
}

int sc_dispatch_run(struct sc_dispatch *dispatch, const struct sc_operation *operation,
                    sc_stats *stats)
{
    if (dispatch->context->cancelled)
        return SC_ECANCELLED;
    if (dispatch->device_name && !operation->pass->on_cpu) {
        int status = dispatch->device_failed ? SC_EDEVICE
                                             : sc_queues_run(&dispatch->device, operation, stats);
        if (status != SC_EDEVICE || (status = sc_dispatch_lose_device(dispatch)))
            return status;
    }
    return sc_queues_run(&dispatch->cpu, operation, stats);
}

int sc_dispatch_finish(struct sc_dispatch *dispatch)
{
    return sc_queues_close(&dispatch->device) ? sc_dispatch_lose_device(dispatch) : SC_OK;
}

void sc_dispatch_describe(const struct sc_dispatch *dispatch, sc_stats *stats)
{
    bool fell_back = dispatch->device_failed && may_fall_back(dispatch);
    stats->backend = dispatch->device_name && !fell_back ? dispatch->device_name : "cpu";
    stats->backend_reason = fell_back ? "the GPU failed" : dispatch->reason;
}

void sc_dispatch_destroy(struct sc_dispatch *dispatch)
{
    sc_queues_close(&dispatch->device);
    sc_queues_close(&dispatch->cpu);
}
