#include "cpu/kernels.h"

#ifdef SC_HAVE_NEON
#include <arm_neon.h>
#include <string.h>

/* Two pixels at a time: without the dot product of later ARMs, each needs 8 registers. */
void sc_convolve_neon(int32_t sums[SC_CONV_PIXELS][SC_CONV_CHANNELS],
                      const uint8_t *const pixels[SC_CONV_PIXELS], ptrdiff_t stride, int rows,
                      int length, const int8_t *weights)
{
    for (int first = 0; first < SC_CONV_PIXELS; first += 2) {
        int32x4_t halves[2][8] = {0};
        const int8_t *group = weights;
        for (int y = 0; y < rows; y++)
            for (int i = 0; i < length; i += 4, group += 4 * SC_CONV_CHANNELS)
#pragma GCC unroll 2
                for (int p = 0; p < 2; p++) {
                    int32_t four;
                    memcpy(&four, pixels[first + p] + y * stride + i, sizeof four);
                    int8x16_t bytes = vreinterpretq_s8_s32(vdupq_n_s32(four));
#pragma GCC unroll 4
                    for (int v = 0; v < 4; v++) {
                        int8x16_t w = vld1q_s8(group + 16 * v);
                        int32x4_t *pair = halves[p] + 2 * v;
                        pair[0] =
                            vpadalq_s16(pair[0], vmull_s8(vget_low_s8(w), vget_low_s8(bytes)));
                        pair[1] = vpadalq_s16(pair[1], vmull_high_s8(w, bytes));
                    }
                }
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++) {
            const int32x4_t *pair = halves[i / 4] + i % 4 * 2;
            vst1q_s32(sums[first + i / 4] + i % 4 * 4, vpaddq_s32(pair[0], pair[1]));
        }
    }
}
#endif
