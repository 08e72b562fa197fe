#include "core/backend/dispatch.h"

int sc_dispatch_lose_device(struct sc_dispatch *dispatch)
{
    struct sc_context *context = dispatch->context;
    bool first = !atomic_exchange(&dispatch->device_failed, true);
    if (first && sc_is_automatic(dispatch))
        sc_warn_of_fallback(context);
    else if (first)
        sc_log(context, SC_LOG_ERROR, "the %s backend failed: %s",
               sc_backend_name(context->params.backend), context->fault);
    return sc_is_automatic(dispatch) ? SC_OK : SC_EDEVICE;
}

void sc_dispatch_drop(struct sc_dispatch *dispatch, struct sc_resident *resident)
{
    if (resident->copy)
        dispatch->tenant.engine.cuda->drop_copy(dispatch->tenant.engine.gpu, resident->copy);
    dispatch->residents_held -= resident->is_held;
    resident->copy = NULL;
    resident->is_held = false;
}

void sc_dispatch_hold(struct sc_dispatch *dispatch, struct sc_resident *resident)
{
    resident->is_held = resident->copy != NULL;
    if (resident->is_held && ++dispatch->residents_held > dispatch->tenant.engine.residents)
        sc_dispatch_drop(dispatch, resident);
}

/* Gives up a queue after a failure on the device. Returns SC_OK if the task may choose again. */
static int abandon_queue(struct sc_dispatch *dispatch, struct sc_route *route, int status)
{
    struct sc_lease *lease = route->lease;
    bool was_alone = lease && lease->is_alone;
    if (lease && sc_lease_close(lease, &dispatch->tenant, status == SC_EDEVICE_FULL) &&
        status == SC_EDEVICE_FULL)
        status = SC_EDEVICE;
    if (route->resident)
        sc_dispatch_drop(dispatch, route->resident);
    *route = (struct sc_route){.results = route->results + 1};
    if (status == SC_EDEVICE_FULL && !was_alone)
        return SC_OK;
    if (status == SC_EDEVICE_FULL)
        sc_note_fault(dispatch->context, "too little GPU memory for one frame", NULL);
    return status == SC_EDEVICE || status == SC_EDEVICE_FULL ? sc_dispatch_lose_device(dispatch)
                                                             : status;
}

/* A task waits for the device even while the CPU is idle. Frames come out in order, and a slow one
 * on the CPU would hold up hundreds. */
int sc_dispatch_choose(struct sc_dispatch *dispatch, struct sc_route *route)
{
    while (!route->is_chosen) {
        if (dispatch->device_failed && !sc_is_automatic(dispatch))
            return SC_EDEVICE;
        route->is_chosen = true;
        int64_t left = --dispatch->frames_left;
        if (!dispatch->is_offered || dispatch->device_failed ||
            (left >= 0 && left < dispatch->tail))
            break;
        int status = sc_lease_take(&route->lease, &dispatch->tenant);
        if (status && (status = abandon_queue(dispatch, route, status)))
            return status;
    }
    return route->lease != NULL;
}

static bool is_on_host(const sc_picture *picture)
{
    return !picture || picture->plane[0];
}

static int run_on_device(struct sc_route *route, struct sc_operation operation, sc_stats *stats)
{
    struct sc_pass pass = *operation.pass;
    operation.pass = &pass;
    if (pass.place.result != route->results)
        pass.place.result = 0;
    if (!is_on_host(pass.source) && !pass.place.result)
        return SC_ERESTART;
    if (pass.place.resident)
        route->resident = pass.place.resident;
    const struct sc_lease *lease = route->lease;
    int status = sc_submit(lease->backend, lease->queue, &operation);
    if (!status && is_on_host(pass.target))
        status = lease->backend->collect(lease->queue, stats);
    if (!status && pass.target)
        *pass.target_place = (struct sc_place){.result = ++route->results};
    return status;
}

int sc_dispatch_run(struct sc_dispatch *dispatch, struct sc_route *route,
                    const struct sc_operation *operation, sc_stats *stats)
{
    const struct sc_pass *pass = operation->pass;
    if (dispatch->context->cancelled)
        return SC_ECANCELLED;
    while (!pass->on_cpu) {
        int status = sc_dispatch_choose(dispatch, route);
        if (status < 0)
            return status;
        if (!status)
            break;
        dispatch->device_used = true;
        status = run_on_device(route, *operation, stats);
        if (!status || status == SC_ERESTART || (status = abandon_queue(dispatch, route, status)))
            return status;
    }
    return is_on_host(pass->source) && is_on_host(pass->target)
               ? sc_queues_run(&dispatch->cpu, operation, stats)
               : SC_ERESTART;
}

void sc_dispatch_end_task(struct sc_dispatch *dispatch, struct sc_route *route)
{
    struct sc_lease *lease = route->lease;
    /* Only a task that has failed can have left work queued. */
    sc_stats ignored = {0};
    if (lease && lease->backend->collect(lease->queue, &ignored))
        sc_lease_close(lease, &dispatch->tenant, false);
    else if (lease)
        sc_lease_give_back(lease, &dispatch->tenant);
    *route = (struct sc_route){.results = route->results + 1};
}
