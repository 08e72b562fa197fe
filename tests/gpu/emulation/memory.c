/* Device and pinned memory. Both come from the heap at their exact size, so ASan guards them. */
#include <stdlib.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

#include "device.h"

enum { ALIGNMENT = 256, PLENTY = 1 << 30 };

static struct allocation {
    struct allocation *next;
    enum memory_kind kind;
    void *start;
    size_t size;
} * allocations;

/* Unchecked, since shared memory has ASan's red zones between its variables. */
__attribute__((no_sanitize("address", "undefined"))) void fill_with_junk(void *memory, size_t size)
{
    /* Zeros and ones are the values that win a minimum or a maximum. */
    unsigned style = random_below(4);
    uint64_t junk = style == 0 ? 0 : style == 1 ? UINT64_MAX : cuda_emulation.seed;
    uint64_t step = style < 2 ? 0 : 0x9e3779b97f4a7c15u;
    for (size_t i = 0; i < size / sizeof junk; i++, junk += step)
        ((volatile uint64_t *)memory)[i] = junk;
    for (size_t i = size - size % sizeof junk; i < size; i++)
        ((volatile uint8_t *)memory)[i] = (uint8_t)junk;
}

enum memory_kind kind_of_memory(const void *start, size_t size)
{
    for (const struct allocation *each = allocations; each; each = each->next) {
        size_t offset = (uintptr_t)start - (uintptr_t)each->start;
        if (offset <= each->size && size <= each->size - offset)
            return each->kind;
    }
    return PAGEABLE_MEMORY;
}

static bool is_host_variable(void *address)
{
#ifdef __SANITIZE_ADDRESS__
    /* Asking is slow, and most words are pairs of small numbers, far below any variable. */
    uintptr_t terabytes = (uintptr_t)address >> 40;
    if (terabytes < 16 || terabytes >= 256)
        return false;
    void *start = NULL;
    size_t size = 0;
    char name[1];
    __asan_locate_address(address, name, sizeof name, &start, &size);
    return (uintptr_t)address - (uintptr_t)start < size;
#else
    (void)address;
    return false;
#endif
}

void spoil_host_addresses(void *argument, size_t size)
{
    for (size_t offset = 0; offset + sizeof(void *) <= size; offset += sizeof(void *)) {
        char *bytes = (char *)argument + offset;
        void *word;
        memcpy(&word, bytes, sizeof word);
        if (kind_of_memory(word, 0) == PAGEABLE_MEMORY && is_host_variable(word))
            memset(bytes + 6, 0x55, 1); /* beyond the 48 bits of an address */
    }
}

static size_t total_memory(void)
{
    return cuda_emulation.memory ? cuda_emulation.memory : PLENTY;
}

static cudaError_t allocate(void **out, size_t size, enum memory_kind kind)
{
    size_t on_device = kind == DEVICE_MEMORY ? size : 0;
    if (on_device > total_memory() - cuda_emulation.memory_used ||
        posix_memalign(out, ALIGNMENT, size))
        return cudaErrorMemoryAllocation;
    fill_with_junk(*out, size);

    struct allocation *allocation = zeroed_or_abort(sizeof *allocation);
    *allocation = (struct allocation){allocations, kind, *out, size};
    allocations = allocation;
    cuda_emulation.live_objects++;
    cuda_emulation.allocations++;
    cuda_emulation.pinned_used += size - on_device;
    if (cuda_emulation.peak_pinned_used < cuda_emulation.pinned_used)
        cuda_emulation.peak_pinned_used = cuda_emulation.pinned_used;
    cuda_emulation.memory_used += on_device;
    if (cuda_emulation.peak_memory_used < cuda_emulation.memory_used)
        cuda_emulation.peak_memory_used = cuda_emulation.memory_used;
    return cudaSuccess;
}

static void release(void *memory, enum memory_kind kind)
{
    if (!memory)
        return;
    struct allocation **link = &allocations;
    while (*link && (*link)->start != memory)
        link = &(*link)->next;
    struct allocation *allocation = *link;
    if (!allocation || allocation->kind != kind)
        misuse("freeing memory that was not allocated that way");

    /* CUDA may wait for queued work here. This does not, so ASan sees any that needs the memory. */
    *link = allocation->next;
    cuda_emulation.live_objects--;
    cuda_emulation.frees++;
    *(kind == DEVICE_MEMORY ? &cuda_emulation.memory_used : &cuda_emulation.pinned_used) -=
        allocation->size;
    free(memory);
    free(allocation);
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total)
{
    cudaError_t error = begin_call(__func__);
    if (!error) {
        *total = cuda_emulation.overstates_memory ? PLENTY : total_memory();
        *available = *total - cuda_emulation.memory_used;
    }
    return end_call(error);
}

cudaError_t cudaMalloc(void **out, size_t size)
{
    cudaError_t error = begin_call(__func__);
    return end_call(error ? error : allocate(out, size, DEVICE_MEMORY));
}

cudaError_t cudaHostAlloc(void **out, size_t size, unsigned flags)
{
    (void)flags;
    cudaError_t error = begin_call(__func__);
    return end_call(error ? error : allocate(out, size, PINNED_MEMORY));
}

cudaError_t cudaFree(void *memory)
{
    cudaError_t error = begin_call(__func__);
    release(memory, DEVICE_MEMORY);
    return end_call(error);
}

cudaError_t cudaFreeHost(void *memory)
{
    cudaError_t error = begin_call(__func__);
    release(memory, PINNED_MEMORY);
    return end_call(error);
}
