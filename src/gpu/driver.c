/* The driver is not linked, so that the module loads on a machine that has none and can say so. */
#include "gpu/driver.h"

#include <dlfcn.h>

cudaError_t sc_load_driver(struct sc_driver *driver)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return cudaErrorInsufficientDriver;
    *driver = (struct sc_driver){
        .get_device = dlsym(library, "cuDeviceGet"),
        .retain_primary_context = dlsym(library, "cuDevicePrimaryCtxRetain"),
        .push_context = dlsym(library, "cuCtxPushCurrent_v2"),
        .pop_context = dlsym(library, "cuCtxPopCurrent_v2"),
    };
    return cudaSuccess;
}
