/* Runs a cascade on 16 windows at once: cells are summed eight windows at a time, and the codes of
 * all are looked up together. */
#include "cpu/kernels.h"

#ifdef SC_HAVE_NEON
#include <arm_neon.h>

struct three_cells {
    uint16x8_t left, middle, right;
};

/* The sums of three columns of cells, from the top of the picture down to `edge`. */
SC_INLINE struct three_cells columns_above(const uint16_t *edge, ptrdiff_t across)
{
    uint16x8_t a = vld1q_u16(edge), b = vld1q_u16(edge + across);
    uint16x8_t c = vld1q_u16(edge + 2 * across), d = vld1q_u16(edge + 3 * across);
    return (struct three_cells){vsubq_u16(b, a), vsubq_u16(c, b), vsubq_u16(d, c)};
}

SC_INLINE struct three_cells cells_between(struct three_cells upper, struct three_cells lower)
{
    return (struct three_cells){vsubq_u16(lower.left, upper.left),
                                vsubq_u16(lower.middle, upper.middle),
                                vsubq_u16(lower.right, upper.right)};
}

SC_INLINE uint16x8_t is_darker(uint16x8_t cell, uint16x8_t centre)
{
    return vcltq_s16(vreinterpretq_s16_u16(cell), vreinterpretq_s16_u16(centre));
}

/* Shifts a cell's bit into a code from the top. */
SC_INLINE uint16x8_t prepend(uint16x8_t code, uint16x8_t cell, uint16x8_t centre)
{
    return vsriq_n_u16(is_darker(cell, centre), code, 1);
}

/* The codes of eight windows, in the odd bytes. */
SC_INLINE uint8x16_t eight_codes(const uint16_t *corner, ptrdiff_t across, ptrdiff_t down)
{
    struct three_cells upper = columns_above(corner + down, across);
    struct three_cells lower = columns_above(corner + 2 * down, across);
    struct three_cells top = cells_between(columns_above(corner, across), upper);
    struct three_cells middle = cells_between(upper, lower);
    struct three_cells bottom = cells_between(lower, columns_above(corner + 3 * down, across));
    uint16x8_t centre = middle.middle, code = is_darker(middle.left, centre);
    code = prepend(code, bottom.left, centre);
    code = prepend(code, bottom.middle, centre);
    code = prepend(code, bottom.right, centre);
    code = prepend(code, middle.right, centre);
    code = prepend(code, top.right, centre);
    code = prepend(code, top.middle, centre);
    return vreinterpretq_u8_u16(prepend(code, top.left, centre));
}

/* -1 for each window that earns the feature's weight, and 0 for the others. */
SC_INLINE int8x16_t earners(const struct sc_feature *feature, const uint16_t *sums,
                            ptrdiff_t stride)
{
    ptrdiff_t across = feature->cell_width, down = feature->cell_height * stride;
    const uint16_t *corner = sums + feature->y * stride + feature->x;
    uint8x16_t codes =
        vuzp2q_u8(eight_codes(corner, across, down), eight_codes(corner + 8, across, down));
    uint8x16_t byte = vqtbl2q_u8(vld1q_u8_x2(feature->codes), vshrq_n_u8(codes, 3));
    uint8x16_t bit = vshlq_u8(vdupq_n_u8(1), vreinterpretq_s8_u8(vandq_u8(codes, vdupq_n_u8(7))));
    return vreinterpretq_s8_u8(vtstq_u8(byte, bit));
}

unsigned sc_cascade_match_neon(const struct sc_cascade *cascade, const uint16_t *sums,
                               ptrdiff_t stride, int count)
{
    static const uint16_t lane_bits[] = {1, 2, 4, 8, 16, 32, 64, 128};
    const uint16x8_t first_bits = vld1q_u16(lane_bits), second_bits = vshlq_n_u16(first_bits, 8);
    unsigned alive = (1u << count) - 1;
    const struct sc_feature *feature = cascade->features;
    for (int stage = 0; alive && stage < cascade->stage_count; stage++) {
        int16x8_t first = vdupq_n_s16(0), second = first;
        for (int i = 0; i < cascade->stages[stage].feature_count; i++, feature++) {
            int8x16_t earned = earners(feature, sums, stride);
            first = vmlsq_n_s16(first, vmovl_s8(vget_low_s8(earned)), feature->weight);
            second = vmlsq_n_s16(second, vmovl_high_s8(earned), feature->weight);
        }
        int16x8_t threshold = vdupq_n_s16(cascade->stages[stage].threshold);
        alive &= vaddvq_u16(vorrq_u16(vandq_u16(vcgeq_s16(first, threshold), first_bits),
                                      vandq_u16(vcgeq_s16(second, threshold), second_bits)));
    }
    return alive;
}
#endif
