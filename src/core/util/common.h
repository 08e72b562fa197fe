/* Small arithmetic that every part of the library uses. */
#ifndef SC_CORE_UTIL_COMMON_H
#define SC_CORE_UTIL_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* For a function whose constant arguments choose a variant at compile time. */
#define SC_INLINE static inline __attribute__((always_inline))

/* For a function that CUDA kernels share with the CPU, so that they cannot disagree. */
#ifdef __CUDACC__
#define SC_ANYWHERE static inline __host__ __device__
#else
#define SC_ANYWHERE static inline
#endif

/* Has the compiler check the arguments that follow a format. */
#define SC_PRINTF(format_index) __attribute__((format(printf, (format_index), (format_index) + 1)))

/* States an invariant for the optimiser and the static analyser. UBSan checks it. */
#define SC_ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())

SC_ANYWHERE int sc_min(int a, int b)
{
    return a < b ? a : b;
}

SC_ANYWHERE int sc_max(int a, int b)
{
    return a > b ? a : b;
}

SC_ANYWHERE int sc_clamp(int value, int low, int high)
{
    return sc_min(sc_max(value, low), high);
}

static inline bool sc_is_within(int value, int low, int high)
{
    return value >= low && value <= high;
}

/* Unlike fminf() and its kin, these are one instruction. */
static inline float sc_minf(float a, float b)
{
    return a < b ? a : b;
}

static inline float sc_maxf(float a, float b)
{
    return a > b ? a : b;
}

static inline float sc_clampf(float value, float low, float high)
{
    return sc_minf(sc_maxf(value, low), high);
}

SC_ANYWHERE int sc_div_up(int value, int divisor)
{
    return (value + divisor - 1) / divisor;
}

SC_ANYWHERE int sc_count_bits(uint32_t bits)
{
#ifdef __CUDA_ARCH__
    return __popc(bits);
#else
    return __builtin_popcount(bits);
#endif
}

/* The position of the set bit that has `rank` set bits below it. */
SC_ANYWHERE int sc_nth_set_bit(uint64_t bits, int rank)
{
    int position = 0;
    for (int half = 32; half; half /= 2) {
        int below = sc_count_bits((uint32_t)(bits >> position) & UINT32_MAX >> (32 - half));
        position += rank >= below ? half : 0;
        rank -= rank >= below ? below : 0;
    }
    return position;
}

/* How much the two neighbours of pixel x differ, in a row whose ends repeat outwards. */
static inline int sc_difference_across(const uint8_t *row, int x, int width)
{
    return abs(row[sc_min(x + 1, width - 1)] - row[sc_max(x - 1, 0)]);
}

static inline int sc_square_root(uint64_t value)
{
    uint64_t root = 0;
    for (uint64_t bit = (uint64_t)1 << 30; bit; bit >>= 1)
        if ((root + bit) * (root + bit) <= value)
            root += bit;
    return (int)root;
}

/* Where part `index` starts when `length` is cut into `parts`. */
SC_ANYWHERE int sc_part_start(int index, int parts, int length)
{
    return (int)((int64_t)index * length / parts);
}

static inline bool sc_is_zeroed(const void *memory, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (((const unsigned char *)memory)[i])
            return false;
    return true;
}

static inline size_t sc_round_up(size_t value, size_t unit)
{
    return (value + unit - 1) / unit * unit;
}

#endif
