/* The operations of avx2.h, on NEON. */
#ifndef SC_CPU_VECTOR_NEON_H
#define SC_CPU_VECTOR_NEON_H

#include <arm_neon.h>

#include "core/util/common.h"

typedef uint16x8_t vec;
#define VEC_BYTES 16
#define VEC_CELLS 8
#define MAX_PAIRS 8

#define as_bytes vreinterpretq_u8_u16
#define as_cells vreinterpretq_u16_u8

#define v_load(address) as_cells(vld1q_u8((const uint8_t *)(address)))
#define v_store(address, v) vst1q_u8((uint8_t *)(address), as_bytes(v))
#define v_splat(value) vdupq_n_u16((uint16_t)(value))
#define v_add_saturated vqaddq_u16
#define v_sub_saturated vqsubq_u16
#define v_min vminq_u16
#define v_equal vceqq_u16
#define v_select vbslq_u16
#define v_smallest vminvq_u16
#define v_bytes_distance(a, b) as_cells(vabdq_u8(as_bytes(a), as_bytes(b)))
#define v_bytes_average(a, b) as_cells(vrhaddq_u8(as_bytes(a), as_bytes(b)))
/* A mask would cost a copy as well, since bic overwrites its operand. */
#define v_even_bytes(v) as_cells(vtrn1q_u8(as_bytes(v), vdupq_n_u8(0)))
#define v_odd_bytes(v) as_cells(vtrn2q_u8(as_bytes(v), vdupq_n_u8(0)))
#define v_left_neighbours(before, v) vextq_u16(before, v, VEC_CELLS - 1)
#define v_right_neighbours(v, after) vextq_u16(v, after, 1)

SC_INLINE void v_load_split(vec *even, vec *odd, const uint16_t *cells)
{
    uint16x8x2_t split = vld2q_u16(cells);
    *even = split.val[0];
    *odd = split.val[1];
}

SC_INLINE void v_merge(vec merged[2], vec even, vec odd)
{
    merged[0] = vzip1q_u16(even, odd);
    merged[1] = vzip2q_u16(even, odd);
}

#define MASK_BITS 4

/* No instruction gathers a bit from each lane, but narrowing twice leaves a nibble of each. */
SC_INLINE uint32_t v_equal_mask(vec a, vec b)
{
    uint8x16_t flags = as_bytes(vceqq_u16(a, b));
    uint8x8_t nibbles = vshrn_n_u16(as_cells(vuzp1q_u8(flags, flags)), 4);
    return vget_lane_u32(vreinterpret_u32_u8(nibbles), 0);
}

SC_INLINE int v_decrement_above(int16_t *cells, vec limit)
{
    int16x8_t v = vld1q_s16(cells);
    int16x8_t above = vreinterpretq_s16_u16(vcgtq_s16(v, vreinterpretq_s16_u16(limit)));
    vst1q_s16(cells, vaddq_s16(v, above));
    return -vaddvq_s16(above);
}

#endif
