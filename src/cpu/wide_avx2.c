#include "cpu/kernels.h"

#ifdef __x86_64__
#include <immintrin.h>

typedef int32_t cells __attribute__((vector_size(32), may_alias));
#define w_abs(v) ((cells)_mm256_abs_epi32((__m256i)(v)))
#define w_min(a, b) ((cells)_mm256_min_epi32((__m256i)(a), (__m256i)(b)))
#define w_widen(bytes) ((cells)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)(bytes))))
#define w_left_neighbours(before, v)                                                               \
    ((cells)_mm256_alignr_epi8((__m256i)(v), STRADDLE(before, v), 12))
#define w_right_neighbours(v, after)                                                               \
    ((cells)_mm256_alignr_epi8(STRADDLE(v, after), (__m256i)(v), 4))
#define STRADDLE(low, high) _mm256_permute2x128_si256((__m256i)(low), (__m256i)(high), 0x21)

#include "cpu/wide_row_tmpl.h"

#include "cpu/plain_search_tmpl.h"

void sc_wide_kernels_init_avx2(struct sc_kernels *kernels)
{
    init_wide_search(kernels);
}
#endif
