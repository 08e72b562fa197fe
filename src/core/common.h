/* Small arithmetic that every part of the library uses. */
#ifndef SC_CORE_COMMON_H
#define SC_CORE_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* For a function whose constant arguments choose a variant at compile time. */
#define SC_INLINE static inline __attribute__((always_inline))

/* States an invariant for the optimiser and the static analyser. UBSan checks it. */
#define SC_ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())

static inline int sc_min(int a, int b)
{
    return a < b ? a : b;
}

static inline int sc_max(int a, int b)
{
    return a > b ? a : b;
}

static inline int sc_clamp(int value, int low, int high)
{
    return sc_min(sc_max(value, low), high);
}

static inline int sc_div_up(int value, int divisor)
{
    return (value + divisor - 1) / divisor;
}

static inline size_t sc_round_up(size_t value, size_t unit)
{
    return (value + unit - 1) / unit * unit;
}

#endif
