/* Chooses kernels for the CPU at hand. */
#include "cpu/kernels.h"

int sc_simd_supported(enum sc_simd level)
{
    switch (level) {
    case SC_SIMD_AUTO:
    case SC_SIMD_SCALAR:
        return 1;
#ifdef __x86_64__
    case SC_SIMD_AVX2:
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
               __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
    case SC_SIMD_AVX512:
        /* Ice Lake, Zen 4 and later. Earlier AVX-512 has no byte permutes, and slows the clock. */
        return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
               __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vbmi") &&
               __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512vnni");
#elif defined(SC_HAVE_NEON)
    case SC_SIMD_NEON:
        return 1;
#endif
    default:
        return 0;
    }
}

void sc_kernels_init(struct sc_kernels *kernels, enum sc_simd level)
{
    *kernels = (struct sc_kernels){.analysis.convolve = sc_convolve_c};
    sc_search_kernels_init_c(kernels);
    sc_pixel_kernels_init_c(kernels);
#ifdef __x86_64__
    if (level == SC_SIMD_AVX2 || level == SC_SIMD_AVX512) {
        sc_search_kernels_init_avx2(kernels);
        sc_wide_kernels_init_avx2(kernels);
        sc_pixel_kernels_init_avx2(kernels);
        kernels->analysis.convolve = sc_convolve_avx2;
    }
    if (level == SC_SIMD_AVX512) {
        sc_search_kernels_init_avx512(kernels);
        sc_wide_kernels_init_avx512(kernels);
        sc_pixel_kernels_init_avx512(kernels);
        kernels->analysis.convolve = sc_convolve_avx512;
    }
#elif defined(SC_HAVE_NEON)
    if (level == SC_SIMD_NEON) {
        sc_search_kernels_init_neon(kernels);
        sc_pixel_kernels_init_neon(kernels);
        kernels->analysis.convolve = sc_convolve_neon;
    }
#else
    (void)level;
#endif
}
