#include "cpu/kernels.h"

#ifdef __x86_64__
#include <immintrin.h>

typedef int32_t cells __attribute__((vector_size(64), may_alias));
#define w_abs(v) ((cells)_mm512_abs_epi32((__m512i)(v)))
#define w_min(a, b) ((cells)_mm512_min_epi32((__m512i)(a), (__m512i)(b)))
#define w_widen(bytes) ((cells)_mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)(bytes))))
#define w_left_neighbours(before, v)                                                               \
    ((cells)_mm512_alignr_epi32((__m512i)(v), (__m512i)(before), 15))
#define w_right_neighbours(v, after) ((cells)_mm512_alignr_epi32((__m512i)(after), (__m512i)(v), 1))

#include "cpu/wide_row_tmpl.h"

#include "cpu/plain_search_tmpl.h"

void sc_wide_kernels_init_avx512(struct sc_kernels *kernels)
{
    init_wide_search(kernels);
}
#endif
