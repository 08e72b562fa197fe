/* Reads the GPU's energy counter. NVML comes with the driver, so it is looked for at run time. */
#include <dlfcn.h>
#include <math.h>

#include "check.h"

#define NVML_SUCCESS 0

static void *find_only_device(void *library)
{
    int (*count_devices)(unsigned *) = dlsym(library, "nvmlDeviceGetCount_v2");
    int (*get_device)(unsigned, void **) = dlsym(library, "nvmlDeviceGetHandleByIndex_v2");
    unsigned count;
    void *device;
    /* NVML and CUDA number devices differently, so among several it could meter the wrong one. */
    if (!count_devices || !get_device || count_devices(&count) != NVML_SUCCESS || count != 1)
        return NULL;
    return get_device(0, &device) == NVML_SUCCESS ? device : NULL;
}

void energy_meter_open(struct energy_meter *meter)
{
    *meter = (struct energy_meter){0};
    void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return;
    int (*start)(void) = dlsym(library, "nvmlInit_v2");
    if (!start || start() != NVML_SUCCESS) {
        dlclose(library);
        return;
    }
    meter->library = library;
    meter->device = find_only_device(library);
    meter->read_millijoules = dlsym(library, "nvmlDeviceGetTotalEnergyConsumption");
}

double energy_meter_joules(const struct energy_meter *meter)
{
    unsigned long long millijoules;
    if (!meter->device || !meter->read_millijoules ||
        meter->read_millijoules(meter->device, &millijoules) != NVML_SUCCESS)
        return NAN;
    return (double)millijoules / 1000;
}

void energy_meter_close(struct energy_meter *meter)
{
    if (!meter->library)
        return;
    int (*stop)(void) = dlsym(meter->library, "nvmlShutdown");
    if (stop)
        stop();
    dlclose(meter->library);
}
