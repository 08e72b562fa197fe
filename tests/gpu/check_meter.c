/* Reads the clock, the processor time and the energy counters. NVML comes with the driver, so it is
 * looked for at run time. */
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <sys/resource.h>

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

void meter_open(struct meter *meter)
{
    *meter = (struct meter){0};
    counters_open(&meter->packages, "/sys/class");
    void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL);
    int (*start)(void) = library ? dlsym(library, "nvmlInit_v2") : NULL;
    if (start && start() == NVML_SUCCESS) {
        meter->device = find_only_device(library);
        meter->read_millijoules = dlsym(library, "nvmlDeviceGetTotalEnergyConsumption");
    }
}

static double gpu_joules(const struct meter *meter)
{
    unsigned long long millijoules;
    if (!meter->device || !meter->read_millijoules ||
        meter->read_millijoules(meter->device, &millijoules) != NVML_SUCCESS)
        return NAN;
    return (double)millijoules / 1000;
}

static double cpu_seconds(void)
{
    struct rusage children;
    getrusage(RUSAGE_CHILDREN, &children);
    return (double)sc_process_cpu_ns() / NS_PER_SECOND +
           (double)(children.ru_utime.tv_sec + children.ru_stime.tv_sec) +
           (double)(children.ru_utime.tv_usec + children.ru_stime.tv_usec) / 1e6;
}

struct usage meter_lap(struct meter *meter)
{
    const struct usage last = meter->totals;
    meter->totals = (struct usage){
        .seconds = seconds_since(0), .cpu_seconds = cpu_seconds(), .gpu_joules = gpu_joules(meter)};
    return (struct usage){
        meter->totals.seconds - last.seconds, meter->totals.cpu_seconds - last.cpu_seconds,
        meter->totals.gpu_joules - last.gpu_joules, counters_lap(&meter->packages)};
}

void print_usage_heading(void)
{
    printf("%-6s %-7s %-7s %-4s %8s %7s %7s %7s", "size", "look", "backend", "used", "frames/s",
           "CPU ms", "GPU J", "CPU J");
}

void print_trial(const struct trial *trial)
{
    printf("%-6s %-7s %-7s ", trial->size_name,
           trial->look == SC_LOOK_CLASSIC ? "classic" : "default", sc_backend_name(trial->backend));
    fflush(stdout);
}

static void print_joules(double joules)
{
    if (isnan(joules))
        printf(" %7s", "-");
    else
        printf(" %7.3f", joules);
}

void print_usage(const char *backend_used, struct usage usage, double frames)
{
    printf("%-4s %8.1f %7.2f", backend_used, frames / usage.seconds,
           usage.cpu_seconds * 1000 / frames);
    print_joules(usage.gpu_joules / frames);
    print_joules(usage.cpu_joules / frames);
}
