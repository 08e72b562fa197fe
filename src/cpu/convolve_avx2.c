#include "cpu/kernels.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <string.h>

/* A pixel's sums, or a group's weights, for every output channel. */
struct channels {
    __m256i low, high;
};

SC_INLINE struct channels add_products(struct channels sums, const uint8_t *four_bytes,
                                       struct channels group)
{
    int32_t four;
    memcpy(&four, four_bytes, sizeof four);
    const __m256i bytes = _mm256_set1_epi32(four);
    const __m256i ones = _mm256_set1_epi16(1);
    return (struct channels){
        _mm256_add_epi32(sums.low, _mm256_madd_epi16(_mm256_maddubs_epi16(bytes, group.low), ones)),
        _mm256_add_epi32(sums.high,
                         _mm256_madd_epi16(_mm256_maddubs_epi16(bytes, group.high), ones))};
}

SC_INLINE void store(int32_t *target, struct channels sums)
{
    _mm256_storeu_si256((__m256i *)target, sums.low);
    _mm256_storeu_si256((__m256i *)target + 1, sums.high);
}

/* Each pixel has its own variables: a sanitizer keeps arrays in memory, at half the speed. */
void sc_convolve_avx2(int32_t sums[SC_CONV_PIXELS][SC_CONV_CHANNELS],
                      const uint8_t *const pixels[SC_CONV_PIXELS], ptrdiff_t stride, int rows,
                      int length, const int8_t *weights)
{
    _Static_assert(SC_CONV_PIXELS == 4, "the pixels are named a to d");
    const uint8_t *a = pixels[0], *b = pixels[1], *c = pixels[2], *d = pixels[3];
    struct channels sums_a = {0}, sums_b = {0}, sums_c = {0}, sums_d = {0};
    for (ptrdiff_t row = 0; rows--; row += stride)
        for (ptrdiff_t i = row; i < row + length; i += 4, weights += 4 * SC_CONV_CHANNELS) {
            const struct channels group = {_mm256_loadu_si256((const __m256i *)weights),
                                           _mm256_loadu_si256((const __m256i *)weights + 1)};
            sums_a = add_products(sums_a, a + i, group);
            sums_b = add_products(sums_b, b + i, group);
            sums_c = add_products(sums_c, c + i, group);
            sums_d = add_products(sums_d, d + i, group);
        }
    store(sums[0], sums_a);
    store(sums[1], sums_b);
    store(sums[2], sums_c);
    store(sums[3], sums_d);
}
#endif
