/* Finds, starts and stops the GPU. These are as in struct sc_cuda_module. */
#ifndef SC_GPU_START_H
#define SC_GPU_START_H

#include "gpu/device.h"

int sc_gpu_probe(char *text, size_t size);
int sc_gpu_start(struct sc_gpu **out, struct sc_context *context);
int sc_gpu_stop(struct sc_gpu *gpu, struct sc_context *context);

#endif
