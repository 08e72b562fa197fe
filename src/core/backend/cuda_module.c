#include "core/backend/cuda_module.h"

#include <stdio.h>

#include "platform/platform.h"

const struct sc_cuda_module *sc_load_cuda(char *why, size_t size)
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
    const struct sc_cuda_module *module = sc_load_cuda(text, size);
    return module ? module->probe(text, size) : SC_EUNSUPPORTED;
}
