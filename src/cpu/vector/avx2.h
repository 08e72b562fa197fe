/* The operations that the kernel templates need, on AVX2. "Cells" are unsigned 16-bit lanes. */
#ifndef SC_CPU_VECTOR_AVX2_H
#define SC_CPU_VECTOR_AVX2_H

#include <immintrin.h>

#include "core/util/common.h"

typedef __m256i vec;
#define VEC_BYTES 32
#define VEC_CELLS 16
/* Pairs of cost vectors that fit in registers beside the temporaries. */
#define MAX_PAIRS 5

#define v_load(address) _mm256_loadu_si256((const __m256i *)(address))
#define v_store(address, v) _mm256_storeu_si256((__m256i *)(address), v)
#define v_splat(value) _mm256_set1_epi16((short)(value))
#define v_add_saturated _mm256_adds_epu16
#define v_sub_saturated _mm256_subs_epu16
#define v_min _mm256_min_epu16
#define v_equal _mm256_cmpeq_epi16
/* For each byte, `a` where the mask has all ones and `b` where it has none. */
#define v_select(mask, a, b) _mm256_blendv_epi8(b, a, mask)
#define v_bytes_average _mm256_avg_epu8
#define v_even_bytes(v) _mm256_and_si256(v, v_splat(0xff))
#define v_odd_bytes(v) _mm256_srli_epi16(v, 8)

SC_INLINE vec v_bytes_distance(vec a, vec b)
{
    return _mm256_sub_epi8(_mm256_max_epu8(a, b), _mm256_min_epu8(a, b));
}

/* Each cell's left neighbour, the first one's coming from the end of `before`. */
SC_INLINE vec v_left_neighbours(vec before, vec v)
{
    return _mm256_alignr_epi8(v, _mm256_permute2x128_si256(before, v, 0x21), 14);
}

SC_INLINE vec v_right_neighbours(vec v, vec after)
{
    return _mm256_alignr_epi8(_mm256_permute2x128_si256(v, after, 0x21), v, 2);
}

/* Splits 2 * VEC_CELLS cells by the parity of their index. */
SC_INLINE void v_load_split(vec *even, vec *odd, const uint16_t *cells)
{
    const vec order = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15));
    const __m128i *parts = (const __m128i *)cells;
    vec a = _mm256_shuffle_epi8(_mm256_loadu2_m128i(parts + 2, parts), order);
    vec b = _mm256_shuffle_epi8(_mm256_loadu2_m128i(parts + 3, parts + 1), order);
    *even = _mm256_unpacklo_epi64(a, b);
    *odd = _mm256_unpackhi_epi64(a, b);
}

SC_INLINE void v_merge(vec merged[2], vec even, vec odd)
{
    vec low = _mm256_unpacklo_epi16(even, odd), high = _mm256_unpackhi_epi16(even, odd);
    merged[0] = _mm256_permute2x128_si256(low, high, 0x20);
    merged[1] = _mm256_permute2x128_si256(low, high, 0x31);
}

/* Masks have MASK_BITS bits for each cell. */
#define MASK_BITS 2

SC_INLINE uint32_t v_equal_mask(vec a, vec b)
{
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi16(a, b));
}

SC_INLINE int v_smallest(vec v)
{
    __m128i half = _mm_min_epu16(_mm256_castsi256_si128(v), _mm256_extracti128_si256(v, 1));
    return _mm_extract_epi16(_mm_minpos_epu16(half), 0);
}

/* Takes 1 from each signed cell that is above `limit`, and returns how many those were. */
SC_INLINE int v_decrement_above(int16_t *cells, vec limit)
{
    vec v = v_load(cells), above = _mm256_cmpgt_epi16(v, limit);
    v_store(cells, _mm256_add_epi16(v, above));
    return __builtin_popcount((unsigned)_mm256_movemask_epi8(above)) / 2;
}

#endif
