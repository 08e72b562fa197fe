#include "cpu/kernels.h"

#ifdef __x86_64__
#include <immintrin.h>

#include "cpu/pixels_tmpl.h"

/* Masked loads touch only the pixels that stay, so the end of a row needs no special case. The
 * compression is done in a register: straight to memory it is very slow on Zen 4. */
static void select_1(uint8_t *target, const uint8_t *source, const uint64_t *kept, int width)
{
    for (int x = 0; x < width; x += 64) {
        __mmask64 mask = kept[x / 64];
        __m512i pixels = _mm512_maskz_loadu_epi8(mask, source + x);
        _mm512_storeu_si512(target, _mm512_maskz_compress_epi8(mask, pixels));
        target += __builtin_popcountll(mask);
    }
}

static void select_2(uint8_t *target, const uint8_t *source, const uint64_t *kept, int width)
{
    for (int x = 0; x < width; x += 32) {
        __mmask32 mask = (uint32_t)(kept[x / 64] >> x % 64);
        __m512i pixels = _mm512_maskz_loadu_epi16(mask, source + 2 * x);
        _mm512_storeu_si512(target, _mm512_maskz_compress_epi16(mask, pixels));
        target += 2 * __builtin_popcount(mask);
    }
}

static void select_3(uint8_t *target, const uint8_t *source, const uint64_t *kept, int width)
{
    for (int x = 0; x < width; x += 16) {
        __mmask64 mask = _pdep_u64(kept[x / 64] >> x % 64, 0x249249249249) * 7;
        __m512i pixels = _mm512_maskz_loadu_epi8(mask, source + 3 * x);
        _mm512_storeu_si512(target, _mm512_maskz_compress_epi8(mask, pixels));
        target += __builtin_popcountll(mask);
    }
}

void sc_pixel_kernels_init_avx512(struct sc_kernels *kernels)
{
    /* The hand-written AVX2 kernels beat the compiler's wider ones. */
    struct sc_kernels narrower = *kernels;
    init_from_template(kernels);
    kernels->blend[0] = narrower.blend[0];
    kernels->gather[0] = narrower.gather[0];
    kernels->select[1] = select_1;
    kernels->select[2] = select_2;
    kernels->select[3] = select_3;
}
#endif
