#include "core/backend/leases.h"

#include <stdlib.h>

/* Takes an idle queue or makes a new one, and closes others that are in its way. The only queue
 * may be as large as it must. Leaves *out NULL if there is no room yet. Needs the lock. */
static int find_room(struct sc_lease **out, struct sc_tenant *tenant)
{
    struct sc_device *device = tenant->device;
    size_t needed = tenant->engine.queue_memory;
    for (;;) {
        struct sc_lease **link = &device->idle;
        while (*link && (*link)->backend != tenant->backend)
            link = &(*link)->next;
        struct sc_lease *lease = *link;
        size_t has = lease ? lease->memory : 0, more = needed > has ? needed - has : 0;
        int queues = device->queues + !lease;
        if (queues == 1 || (lease && !more) ||
            (queues <= device->queue_limit && device->memory_used + more <= device->memory)) {
            if (lease)
                *link = lease->next;
            else if (!(lease = calloc(1, sizeof *lease)))
                return sc_no_memory(tenant->engine.context);
            lease->backend = tenant->backend;
            lease->memory += more;
            lease->is_alone = !lease->queue && device->queue_limit == 1;
            device->memory_used += more;
            device->queues = queues;
            *out = lease;
            return SC_OK;
        }
        if (!device->idle)
            return SC_OK;
        if (sc_device_trim(device, device->queues - 1, tenant->engine.context))
            return SC_EDEVICE;
    }
}

int sc_lease_take(struct sc_lease **out, struct sc_tenant *tenant)
{
    struct sc_device *device = tenant->device;
    struct sc_lease *lease = NULL;
    int status = SC_OK;
    pthread_mutex_lock(&device->lock);
    for (;;) {
        if (tenant->leases < tenant->limit)
            status = find_room(&lease, tenant);
        if (lease || status || !tenant->limit)
            break;
        pthread_cond_wait(&device->queue_freed, &device->lock);
    }
    tenant->leases += lease != NULL;
    pthread_mutex_unlock(&device->lock);

    if ((*out = lease) && !lease->queue)
        status = lease->backend->open_queue(&lease->queue, &tenant->engine);
    return lease && !status ? lease->backend->lend_queue(lease->queue, &tenant->engine) : status;
}

void sc_lease_give_back(struct sc_lease *lease, struct sc_tenant *tenant)
{
    struct sc_device *device = tenant->device;
    pthread_mutex_lock(&device->lock);
    lease->next = device->idle;
    device->idle = lease;
    tenant->leases--;
    pthread_cond_broadcast(&device->queue_freed);
    pthread_mutex_unlock(&device->lock);
}

int sc_lease_close(struct sc_lease *lease, struct sc_tenant *tenant, bool was_full)
{
    struct sc_device *device = tenant->device;
    int status =
        lease->queue ? lease->backend->close_queue(lease->queue, tenant->engine.context) : SC_OK;
    pthread_mutex_lock(&device->lock);
    sc_device_forget(device, lease);
    tenant->leases--;
    if (was_full) {
        tenant->found_it_full = true;
        device->queue_limit = sc_clamp(device->queues, 1, device->queue_limit);
    }
    pthread_cond_broadcast(&device->queue_freed);
    pthread_mutex_unlock(&device->lock);
    return status;
}
