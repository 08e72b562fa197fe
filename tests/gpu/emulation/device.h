/* What the parts of the emulation share. */
#ifndef EMULATION_DEVICE_H
#define EMULATION_DEVICE_H

#include "controls.h"
#include "cuda_runtime_api.h"

/* Every CUDA call lies between these two, which hold one lock. begin_call() returns the failure to
 * inject, if any. A call that releases something does so even then, so that leaks are the caller's.
 * It aborts unless the thread has pushed the device's context. */
cudaError_t begin_call(const char *name);
cudaError_t end_call(cudaError_t error);

/* True from a sticky failure on. */
bool device_is_lost(void);

/* Aborts: the code under test did what CUDA forbids or leaves undefined. */
_Noreturn void misuse(const char *format, ...) __attribute__((format(printf, 1, 2)));

void *zeroed_or_abort(size_t size);
unsigned random_below(unsigned limit);
void fill_with_junk(void *memory, size_t size);

enum memory_kind { PAGEABLE_MEMORY, PINNED_MEMORY, DEVICE_MEMORY };

/* Pageable, unless the whole range lies in one of CUDA's allocations. */
enum memory_kind kind_of_memory(const void *start, size_t size);

/* Makes a kernel crash, as on a device, if it follows a pointer in its argument to pageable memory.
 * To refuse the launch would be wrong, since stale padding can look like such a pointer. */
void spoil_host_addresses(void *argument, size_t size);

#endif
