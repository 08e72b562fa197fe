/* Gives a test program the controls of the emulated device. */
#ifndef TESTS_GPU_EMULATED_DEVICE_H
#define TESTS_GPU_EMULATED_DEVICE_H

#include <dlfcn.h>
#include <libgen.h>
#include <stdio.h>
#include <unistd.h>

#include "emulation/controls.h"

static struct cuda_emulation *device;

/* A group's setup. */
static int find_device(void **state)
{
    (void)state;
    /* $ORIGIN would name the folder of ASan, which makes the call. */
    char program[4096] = "", path[sizeof program + 32];
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0)
        return -1;
    snprintf(path, sizeof path, "%s/modules/cuda.so", dirname(program));
    void *module = dlopen(path, RTLD_NOW);
    device = module ? dlsym(module, "cuda_emulation") : NULL;
    return device ? 0 : -1;
}

#endif
