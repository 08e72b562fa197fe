#include "core/backend/cuda_module.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "platform/platform.h"

const struct sc_cuda_module *sc_load_cuda(char *why, size_t size)
{
    char path[PATH_MAX];
    if (!sc_find_module(path, sizeof path, "cuda")) {
        snprintf(why, size, "this build has no CUDA support");
        return NULL;
    }
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const struct sc_cuda_module *module = library ? dlsym(library, "seamcarve_cuda_module") : NULL;
    if (!module) {
        snprintf(why, size, "cannot load the CUDA module: %s", dlerror());
        return NULL;
    }
    if (strcmp(module->version, SC_VERSION) != 0) {
        snprintf(why, size, "the CUDA module is from version %s", module->version);
        return NULL;
    }
    return module;
}

int sc_probe_device(char *text, size_t size)
{
    const struct sc_cuda_module *module = sc_load_cuda(text, size);
    return module ? module->probe(text, size) : SC_EUNSUPPORTED;
}
