/* The operations of avx2.h, on AVX-512. */
#ifndef SC_CPU_VECTOR_AVX512_H
#define SC_CPU_VECTOR_AVX512_H

#include <immintrin.h>

#include "core/util/common.h"

typedef __m512i vec;
#define VEC_BYTES 64
#define VEC_CELLS 32
#define MAX_PAIRS 8
#define HAS_FAST_PDEP

#define v_load(address) _mm512_loadu_si512(address)
#define v_store(address, v) _mm512_storeu_si512(address, v)
#define v_splat(value) _mm512_set1_epi16((short)(value))
#define v_add_saturated _mm512_adds_epu16
#define v_sub_saturated _mm512_subs_epu16
#define v_min _mm512_min_epu16
#define v_equal(a, b) _mm512_movm_epi16(_mm512_cmpeq_epi16_mask(a, b))
#define v_select(mask, a, b) _mm512_ternarylogic_epi32(mask, a, b, 0xca)
#define v_bytes_average _mm512_avg_epu8
#define v_even_bytes(v) _mm512_and_si512(v, v_splat(0xff))
#define v_odd_bytes(v) _mm512_srli_epi16(v, 8)

SC_INLINE vec v_bytes_distance(vec a, vec b)
{
    return _mm512_or_si512(_mm512_subs_epu8(a, b), _mm512_subs_epu8(b, a));
}

typedef uint16_t cell_indices __attribute__((vector_size(VEC_BYTES)));
#define CELL_INDICES                                                                               \
    ((cell_indices){0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,                \
                    16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31})

SC_INLINE vec v_left_neighbours(vec before, vec v)
{
    return _mm512_permutex2var_epi16(before, (vec)(CELL_INDICES + 31), v);
}

SC_INLINE vec v_right_neighbours(vec v, vec after)
{
    return _mm512_permutex2var_epi16(v, (vec)(CELL_INDICES + 1), after);
}

SC_INLINE void v_load_split(vec *even, vec *odd, const uint16_t *cells)
{
    vec a = v_load(cells), b = v_load(cells + VEC_CELLS);
    *even = _mm512_permutex2var_epi16(a, (vec)(CELL_INDICES * 2), b);
    *odd = _mm512_permutex2var_epi16(a, (vec)(CELL_INDICES * 2 + 1), b);
}

SC_INLINE void v_merge(vec merged[2], vec even, vec odd)
{
    cell_indices order = CELL_INDICES / 2 + CELL_INDICES % 2 * VEC_CELLS;
    merged[0] = _mm512_permutex2var_epi16(even, (vec)order, odd);
    merged[1] = _mm512_permutex2var_epi16(even, (vec)(order + VEC_CELLS / 2), odd);
}

#define MASK_BITS 1
#define v_equal_mask _mm512_cmpeq_epi16_mask

SC_INLINE uint32_t v_commit(uint16_t *cells, vec v, bool skip_first, bool skip_last)
{
    __mmask32 wanted = (skip_first ? 0 : 0xffff) | (skip_last ? 0 : 0xffff0000);
    __mmask32 changed = _mm512_mask_cmpneq_epi16_mask(wanted, v_load(cells), v);
    _mm512_mask_storeu_epi16(cells, wanted, v);
    return changed;
}

SC_INLINE int v_smallest(vec v)
{
    __m256i half = _mm256_min_epu16(_mm512_castsi512_si256(v), _mm512_extracti64x4_epi64(v, 1));
    __m128i quarter =
        _mm_min_epu16(_mm256_castsi256_si128(half), _mm256_extracti128_si256(half, 1));
    return _mm_extract_epi16(_mm_minpos_epu16(quarter), 0);
}

#endif
