/* For tests only: what a .cu file needs in order to compile as plain C++. */
#ifndef EMULATION_CUDA_RUNTIME_H
#define EMULATION_CUDA_RUNTIME_H

#include <stdlib.h>

#include "cuda_runtime_api.h"
#include "grid.h"

#define __global__
#define __device__
#define __host__
#define __forceinline__ inline __attribute__((always_inline))
#define __launch_bounds__(...)
#define __shared__ static
#define __builtin_assume(condition)

struct dim3 {
    unsigned x;
    explicit dim3(unsigned count) : x(count)
    {
    }
};

struct alignas(16) uint4 {
    unsigned x, y, z, w;
};

template <typename Argument>
cudaError_t cudaLaunchKernel(void (*kernel)(Argument), dim3 blocks, dim3 threads, void **arguments,
                             size_t dynamic_shared_size, cudaStream_t stream)
{
    static_assert(sizeof(Argument) <= 4096, "CUDA's limit for the arguments of a kernel");
    if (dynamic_shared_size)
        abort();
    auto call = [](void (*untyped)(void), const void *copy) {
        reinterpret_cast<void (*)(Argument)>(untyped)(*static_cast<const Argument *>(copy));
    };
    auto untyped = reinterpret_cast<void (*)(void)>(kernel);
    emulated_grid grid = {blocks.x, threads.x, untyped, call, arguments[0], sizeof(Argument)};
    return emulated_launch(&grid, stream);
}

static inline void __syncthreads(int line = __builtin_LINE())
{
    emulated_barrier(line);
}

template <typename T>
static T __shfl_sync(unsigned mask, T value, int lane, int line = __builtin_LINE())
{
    static_assert(sizeof(T) == 4 && T(1) / 2 == 0, "only 32-bit integers are emulated");
    return T(emulated_exchange(mask, uint32_t(value), line)[unsigned(lane) % EMULATED_WARP_SIZE]);
}

template <typename T>
static T __shfl_up_sync(unsigned mask, T value, unsigned delta, int line = __builtin_LINE())
{
    unsigned lane = threadIdx.x % EMULATED_WARP_SIZE;
    return __shfl_sync(mask, value, lane >= delta ? lane - delta : lane, line);
}

template <typename T>
static T __shfl_down_sync(unsigned mask, T value, unsigned delta, int line = __builtin_LINE())
{
    unsigned lane = threadIdx.x % EMULATED_WARP_SIZE;
    return __shfl_sync(mask, value, lane + delta < EMULATED_WARP_SIZE ? lane + delta : lane, line);
}

static inline unsigned __ballot_sync(unsigned mask, int predicate, int line = __builtin_LINE())
{
    const uint32_t *votes = emulated_exchange(mask, predicate != 0, line);
    unsigned ballot = 0;
    for (int lane = 0; lane < EMULATED_WARP_SIZE; lane++)
        ballot |= votes[lane] << lane;
    return ballot;
}

static inline void __syncwarp(unsigned mask = UINT32_MAX, int line = __builtin_LINE())
{
    emulated_exchange(mask, 0, line);
}

/* A fiber is never interrupted, so these are atomic as they stand. */
template <typename T> static T atomicMin(T *address, decltype(T()) value)
{
    T old = *address;
    *address = value < old ? value : old;
    return old;
}

template <typename T> static T atomicMax(T *address, decltype(T()) value)
{
    T old = *address;
    *address = value > old ? value : old;
    return old;
}

static inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift)
{
    return unsigned((uint64_t(high) << 32 | low) >> (shift < 32 ? shift : 32));
}

static inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector)
{
    uint64_t bytes = uint64_t(high) << 32 | low;
    unsigned result = 0;
    for (int i = 0; i < 4; i++)
        result |= unsigned(bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
    return result;
}

/* Applies `operation` to each field of BITS bits. */
template <int BITS, class Operation>
static unsigned emulated_simd(unsigned a, unsigned b, Operation operation)
{
    unsigned result = 0, mask = (1u << BITS) - 1;
    for (int shift = 0; shift < 32; shift += BITS)
        result |= operation(a >> shift & mask, b >> shift & mask) << shift;
    return result;
}

static inline unsigned __vabsdiffu4(unsigned a, unsigned b)
{
    return emulated_simd<8>(a, b, [](unsigned x, unsigned y) { return x > y ? x - y : y - x; });
}

static inline unsigned __vavgu4(unsigned a, unsigned b)
{
    return emulated_simd<8>(a, b, [](unsigned x, unsigned y) { return (x + y + 1) / 2; });
}

static inline unsigned __vminu2(unsigned a, unsigned b)
{
    return emulated_simd<16>(a, b, [](unsigned x, unsigned y) { return x < y ? x : y; });
}

static inline unsigned __dp4a(unsigned a, unsigned b, unsigned sum)
{
    for (int shift = 0; shift < 32; shift += 8)
        sum += (a >> shift & 0xff) * (b >> shift & 0xff);
    return sum;
}

static inline long long clock64()
{
    return emulated_clock();
}

static inline int __popcll(unsigned long long value)
{
    return __builtin_popcountll(value);
}

#endif
