#include "cpu/kernels.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <string.h>

void sc_convolve_avx2(int32_t sums[SC_CONV_PIXELS][SC_CONV_CHANNELS],
                      const uint8_t *const pixels[SC_CONV_PIXELS], ptrdiff_t stride, int rows,
                      int length, const int8_t *weights)
{
    const __m256i ones = _mm256_set1_epi16(1);
    __m256i low[SC_CONV_PIXELS] = {0}, high[SC_CONV_PIXELS] = {0};
    for (ptrdiff_t row = 0; rows--; row += stride)
        for (ptrdiff_t i = row; i < row + length; i += 4, weights += 4 * SC_CONV_CHANNELS) {
            __m256i first = _mm256_loadu_si256((const __m256i *)weights);
            __m256i second = _mm256_loadu_si256((const __m256i *)weights + 1);
#pragma GCC unroll 4
            for (int p = 0; p < SC_CONV_PIXELS; p++) {
                int32_t four;
                memcpy(&four, pixels[p] + i, sizeof four);
                __m256i bytes = _mm256_set1_epi32(four);
                low[p] = _mm256_add_epi32(
                    low[p], _mm256_madd_epi16(_mm256_maddubs_epi16(bytes, first), ones));
                high[p] = _mm256_add_epi32(
                    high[p], _mm256_madd_epi16(_mm256_maddubs_epi16(bytes, second), ones));
            }
        }
#pragma GCC unroll 4
    for (int p = 0; p < SC_CONV_PIXELS; p++) {
        _mm256_storeu_si256((__m256i *)sums[p], low[p]);
        _mm256_storeu_si256((__m256i *)sums[p] + 1, high[p]);
    }
}
#endif
