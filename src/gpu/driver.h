/* The few calls that only the driver has. The runtime can name a thread's device but not its
 * context, so it could not give a host program back the one that it had. */
#ifndef SC_GPU_DRIVER_H
#define SC_GPU_DRIVER_H

#include <cuda_runtime_api.h>

/* These return the driver's codes, whose numbers are the runtime's. */
struct sc_driver {
    cudaError_t (*get_device)(int *device, int ordinal);
    cudaError_t (*retain_primary_context)(void **context, int device);
    cudaError_t (*push_context)(void *context);
    cudaError_t (*pop_context)(void **context);
};

/* Call it once the runtime has found a device. */
cudaError_t sc_load_driver(struct sc_driver *driver);

#endif
