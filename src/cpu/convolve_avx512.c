#include "cpu/kernels.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <string.h>

void sc_convolve_avx512(int32_t sums[SC_CONV_PIXELS][SC_CONV_CHANNELS],
                        const uint8_t *const pixels[SC_CONV_PIXELS], ptrdiff_t stride, int rows,
                        int length, const int8_t *weights)
{
    __m512i totals[SC_CONV_PIXELS] = {0};
    for (ptrdiff_t row = 0; rows--; row += stride)
        for (ptrdiff_t i = row; i < row + length; i += 4, weights += 4 * SC_CONV_CHANNELS) {
            const __m512i group = _mm512_loadu_si512(weights);
#pragma GCC unroll 4
            for (int p = 0; p < SC_CONV_PIXELS; p++) {
                int32_t four;
                memcpy(&four, pixels[p] + i, sizeof four);
                totals[p] = _mm512_dpbusd_epi32(totals[p], _mm512_set1_epi32(four), group);
            }
        }
#pragma GCC unroll 4
    for (int p = 0; p < SC_CONV_PIXELS; p++)
        _mm512_storeu_si512(sums[p], totals[p]);
}
#endif
