#include "cpu/kernels.h"

#ifdef SC_HAVE_NEON
#include <arm_neon.h>

#include "cpu/pixels_tmpl.h"
#include "cpu/set_bits.h"

/* Copies 8 pixels in the given order. The structure loads put each byte of a pixel in a vector of
 * its own, so one order serves for all. */
SC_INLINE void shuffle_eight(uint8_t *to, const uint8_t *from, uint8x8_t order, size_t size)
{
#define PICK(bytes) vqtbl1_u8(vcombine_u8(bytes, vdup_n_u8(0)), order)
    if (size == 1) {
        vst1_u8(to, PICK(vld1_u8(from)));
    } else if (size == 2) {
        uint8x8x2_t in = vld2_u8(from), out = {{PICK(in.val[0]), PICK(in.val[1])}};
        vst2_u8(to, out);
    } else if (size == 3) {
        uint8x8x3_t in = vld3_u8(from), out = {{PICK(in.val[0]), PICK(in.val[1]), PICK(in.val[2])}};
        vst3_u8(to, out);
    } else {
        uint8x8x4_t in = vld4_u8(from);
        uint8x8x4_t out = {{PICK(in.val[0]), PICK(in.val[1]), PICK(in.val[2]), PICK(in.val[3])}};
        vst4_u8(to, out);
    }
}

SC_INLINE void select_eights(uint8_t *target, const uint8_t *source, const uint64_t *kept,
                             int width, size_t size)
{
    int x = 0;
    while (x + 8 <= width) {
        /* Only vectors can count bits, so a word's eight counts come back in one trip. */
        uint64_t masks = kept[x / 64];
        uint64_t counts = vget_lane_u64(vreinterpret_u64_u8(vcnt_u8(vcreate_u8(masks))), 0);
        for (int end = sc_min(x + 64, width & ~7); x < end; x += 8, masks >>= 8, counts >>= 8) {
            shuffle_eight(target, source + x * size, vcreate_u8(set_bits[masks & 0xff]), size);
            target += (counts & 0xff) * size;
        }
    }
    select_rest(target, source, kept, x, width, size);
}

#define DEFINE_SELECT(size)                                                                        \
    static void select_##size(uint8_t *target, const uint8_t *source, const uint64_t *kept,        \
                              int width)                                                           \
    {                                                                                              \
        select_eights(target, source, kept, width, size);                                          \
    }
DEFINE_SELECT(1)
DEFINE_SELECT(2)
DEFINE_SELECT(3)
DEFINE_SELECT(4)

/* Takes `a` and `b` as squares of two by two elements of `bytes` each, and transposes those. */
SC_INLINE void swap_corners(uint8x16_t *a, uint8x16_t *b, int bytes)
{
#define SWAP_AS(type)                                                                              \
    do {                                                                                           \
        uint8x16_t upper = *a, lower = *b;                                                         \
        *a = vreinterpretq_u8_##type(                                                              \
            vtrn1q_##type(vreinterpretq_##type##_u8(upper), vreinterpretq_##type##_u8(lower)));    \
        *b = vreinterpretq_u8_##type(                                                              \
            vtrn2q_##type(vreinterpretq_##type##_u8(upper), vreinterpretq_##type##_u8(lower)));    \
    } while (0)
    if (bytes == 1)
        SWAP_AS(s8);
    else if (bytes == 2)
        SWAP_AS(u16);
    else if (bytes == 4)
        SWAP_AS(u32);
    else
        SWAP_AS(u64);
}

/* Transposes `side` by `side` elements: the squares of two, then those of four, and so on. */
SC_INLINE void transpose_vectors(uint8x16_t *rows, int side, int size)
{
#pragma GCC unroll 4
    for (int round = 0; round < 4; round++)
#pragma GCC unroll 16
        for (int i = 0; i < side; i++) {
            int other = i ^ 1 << round;
            if (i < other && other < side)
                swap_corners(&rows[i], &rows[other], size << round);
        }
}

SC_INLINE int block_side(int size)
{
    return size == 3 ? 8 : 16 / size;
}

/* Three-byte pixels are split into three squares of bytes. */
SC_INLINE void transpose_triples(uint8_t *to, ptrdiff_t to_stride, const uint8_t *from,
                                 ptrdiff_t from_stride)
{
    uint8x16_t squares[3][8];
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++) {
        uint8x8x3_t row = vld3_u8(from + i * from_stride);
#pragma GCC unroll 3
        for (int byte = 0; byte < 3; byte++)
            squares[byte][i] = vcombine_u8(row.val[byte], vdup_n_u8(0));
    }
#pragma GCC unroll 3
    for (int byte = 0; byte < 3; byte++)
        transpose_vectors(squares[byte], 8, 1);
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++) {
        uint8x8x3_t row = {
            {vget_low_u8(squares[0][i]), vget_low_u8(squares[1][i]), vget_low_u8(squares[2][i])}};
        vst3_u8(to + i * to_stride, row);
    }
}

SC_INLINE void transpose_block(uint8_t *to, ptrdiff_t to_stride, const uint8_t *from,
                               ptrdiff_t from_stride, int size)
{
    if (size == 3) {
        transpose_triples(to, to_stride, from, from_stride);
        return;
    }
    const int side = block_side(size);
    uint8x16_t rows[16];
#pragma GCC unroll 16
    for (int i = 0; i < side; i++)
        rows[i] = vld1q_u8(from + i * from_stride);
    transpose_vectors(rows, side, size);
#pragma GCC unroll 16
    for (int i = 0; i < side; i++)
        vst1q_u8(to + i * to_stride, rows[i]);
}

typedef void block_mover(uint8_t *to, ptrdiff_t to_stride, const uint8_t *from,
                         ptrdiff_t from_stride);

SC_INLINE void transpose(struct sc_plane target, struct sc_plane source, int size,
                         block_mover *move_block)
{
    const int side = block_side(size);
    if (source.width < side || source.height < side) {
        transpose_plainly(&target, &source, (size_t)size);
        return;
    }
    /* Four blocks down fill a cache line in each row of the target. The last blocks overlap their
     * neighbours rather than leave a remainder. */
    for (int strip = 0; strip < source.height; strip += 4 * side)
        for (int left = 0; left < source.width; left += side)
            for (int top = strip; top < sc_min(strip + 4 * side, source.height); top += side) {
                int x = sc_min(left, source.width - side), y = sc_min(top, source.height - side);
                move_block(sc_plane_row(&target, x) + y * size, target.stride,
                           sc_plane_row(&source, y) + x * size, source.stride);
            }
}

/* Inlined, a block gets a pointer for each of its rows, and registers run out. */
#define DEFINE_TRANSPOSE(size)                                                                     \
    __attribute__((noinline)) static void move_block_##size(                                       \
        uint8_t *to, ptrdiff_t to_stride, const uint8_t *from, ptrdiff_t from_stride)              \
    {                                                                                              \
        transpose_block(to, to_stride, from, from_stride, size);                                   \
    }                                                                                              \
    static void transpose_##size(const struct sc_plane *target, const struct sc_plane *source)     \
    {                                                                                              \
        transpose(*target, *source, size, move_block_##size);                                      \
    }
DEFINE_TRANSPOSE(1)
DEFINE_TRANSPOSE(2)
DEFINE_TRANSPOSE(3)
DEFINE_TRANSPOSE(4)

/* Deep samples are made signed by taking this off, and the sums start with what that loses. */
#define DEEP_OFFSET 0x8000

/* Eight samples, as the signed numbers that a widening multiplication by a weight needs. */
SC_INLINE int16x8_t load_signed(const uint8_t *row, int x, bool deep)
{
    return vreinterpretq_s16_u16(
        deep ? veorq_u16(vld1q_u16((const uint16_t *)row + x), vdupq_n_u16(DEEP_OFFSET))
             : vmovl_u8(vld1_u8(row + x)));
}

/* Eight sums are enough to hide the latency of the multiplications. */
SC_INLINE void blend(void *target, const uint8_t *first_row, ptrdiff_t stride,
                     const int16_t *weights, int rows, int count, int most, bool deep)
{
    enum { EIGHTS = 4 };
    uint32_t start = 0;
    for (int y = 0; deep && y < rows; y++)
        start += (uint32_t)weights[y] * DEEP_OFFSET;
    int x = 0;
    for (; x + 8 * EIGHTS <= count; x += 8 * EIGHTS) {
        int32x4_t low[EIGHTS], high[EIGHTS];
#pragma GCC unroll 4
        for (int i = 0; i < EIGHTS; i++)
            low[i] = high[i] = vreinterpretq_s32_u32(vdupq_n_u32(start));
        const uint8_t *row = first_row + (x << deep);
        for (int y = 0; y < rows; y++) {
            int16x8_t weight = vld1q_dup_s16(weights + y);
#pragma GCC unroll 4
            for (int i = 0; i < EIGHTS; i++) {
                int16x8_t samples = load_signed(row + y * stride, 8 * i, deep);
                low[i] = vmlal_s16(low[i], vget_low_s16(samples), vget_low_s16(weight));
                high[i] = vmlal_high_s16(high[i], samples, weight);
            }
        }
#pragma GCC unroll 4
        for (int i = 0; i < EIGHTS; i++) {
            uint16x8_t rounded =
                vqrshrun_high_n_s32(vqrshrun_n_s32(low[i], SC_TAP_BITS), high[i], SC_TAP_BITS);
            rounded = vminq_u16(rounded, vdupq_n_u16((uint16_t)most));
            if (deep)
                vst1q_u16((uint16_t *)target + x + 8 * i, rounded);
            else
                vst1_u8((uint8_t *)target + x + 8 * i, vmovn_u16(rounded));
        }
    }
    blend_rest(target, first_row, stride, weights, rows, x, count, most, deep);
}

static void blend_bytes(void *target, const uint8_t *first_row, ptrdiff_t stride,
                        const int16_t *weights, int rows, int count, int most)
{
    blend(target, first_row, stride, weights, rows, count, most, false);
}

static void blend_deep(void *target, const uint8_t *first_row, ptrdiff_t stride,
                       const int16_t *weights, int rows, int count, int most)
{
    blend(target, first_row, stride, weights, rows, count, most, true);
}

void sc_pixel_kernels_init_neon(struct sc_kernels *kernels)
{
    init_from_template(kernels);
    kernels->blend[0] = blend_bytes;
    kernels->blend[1] = blend_deep;
    kernels->select[1] = select_1;
    kernels->select[2] = select_2;
    kernels->select[3] = select_3;
    kernels->select[4] = select_4;
    kernels->transpose[1] = transpose_1;
    kernels->transpose[2] = transpose_2;
    kernels->transpose[3] = transpose_3;
    kernels->transpose[4] = transpose_4;
}
#endif
