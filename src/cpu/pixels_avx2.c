#include "cpu/kernels.h"

#ifdef __x86_64__
#include <immintrin.h>

#include "cpu/pixels_tmpl.h"

/* For each 8-bit mask, the indices of its set bits, a byte each. pext would need no table, but it
 * is very slow on AMD before Zen 3. */
#define BIT(m, i) (((m) >> (i)) & 1u)
#define PUSH(m, i, rest) ((rest) << 8 * BIT(m, i) | (uint64_t)(i)*BIT(m, i))
#define UPPER(m) PUSH(m, 4, PUSH(m, 5, PUSH(m, 6, PUSH(m, 7, (uint64_t)0))))
#define ENTRY(m) PUSH(m, 0, PUSH(m, 1, PUSH(m, 2, PUSH(m, 3, UPPER(m)))))
#define ENTRIES_4(m) ENTRY(m), ENTRY((m) + 1), ENTRY((m) + 2), ENTRY((m) + 3)
#define ENTRIES_16(m) ENTRIES_4(m), ENTRIES_4((m) + 4), ENTRIES_4((m) + 8), ENTRIES_4((m) + 12)
#define ENTRIES_64(m)                                                                              \
    ENTRIES_16(m), ENTRIES_16((m) + 16), ENTRIES_16((m) + 32), ENTRIES_16((m) + 48)
static const uint64_t set_bits[256] = {ENTRIES_64(0), ENTRIES_64(64), ENTRIES_64(128),
                                       ENTRIES_64(192)};

SC_INLINE void select_eights(uint8_t *target, const uint8_t *source, const uint64_t *kept,
                             int width, size_t size)
{
    int x = 0;
    for (; x + 8 <= width; x += 8) {
        unsigned mask = ((const uint8_t *)kept)[x / 8];
        const void *from = source + x * size;
        __m128i order = _mm_loadl_epi64((const __m128i *)&set_bits[mask]);
        if (size == 1) {
            _mm_storel_epi64((__m128i *)target, _mm_shuffle_epi8(_mm_loadl_epi64(from), order));
        } else if (size == 2) {
            order = _mm_add_epi8(order, order);
            order = _mm_unpacklo_epi8(order, _mm_or_si128(order, _mm_set1_epi8(1)));
            _mm_storeu_si128((__m128i *)target, _mm_shuffle_epi8(_mm_loadu_si128(from), order));
        } else {
            _mm256_storeu_si256(
                (__m256i *)target,
                _mm256_permutevar8x32_epi32(_mm256_loadu_si256(from), _mm256_cvtepu8_epi32(order)));
        }
        target += __builtin_popcount(mask) * size;
    }
    select_rest(target, source, kept, x, width, size);
}

static void select_1(uint8_t *target, const uint8_t *source, const uint64_t *kept, int width)
{
    select_eights(target, source, kept, width, 1);
}

static void select_2(uint8_t *target, const uint8_t *source, const uint64_t *kept, int width)
{
    select_eights(target, source, kept, width, 2);
}

static void select_4(uint8_t *target, const uint8_t *source, const uint64_t *kept, int width)
{
    select_eights(target, source, kept, width, 4);
}

/* Transposes two squares of 16 bytes a side, one above the other, one in each half of a vector.
 * Interleaving row i with row i + side / 2, log2(side) times over, is a transposition. */
SC_INLINE void transpose_block(uint8_t *to, ptrdiff_t to_stride, const uint8_t *from,
                               ptrdiff_t from_stride, int size)
{
    const int side = 16 / size;
    __m256i rows[16], mixed[16];
#pragma GCC unroll 16
    for (int i = 0; i < side; i++)
        rows[i] = _mm256_loadu2_m128i((const __m128i *)(from + (i + side) * from_stride),
                                      (const __m128i *)(from + i * from_stride));
#pragma GCC unroll 4
    for (int round = 1; round < side; round *= 2) {
#pragma GCC unroll 8
        for (int i = 0; i < side / 2; i++) {
            __m256i a = rows[i], b = rows[i + side / 2];
            mixed[2 * i] = size == 1 ? _mm256_unpacklo_epi8(a, b) : _mm256_unpacklo_epi16(a, b);
            mixed[2 * i + 1] = size == 1 ? _mm256_unpackhi_epi8(a, b) : _mm256_unpackhi_epi16(a, b);
        }
#pragma GCC unroll 16
        for (int i = 0; i < side; i++)
            rows[i] = mixed[i];
    }
#pragma GCC unroll 16
    for (int i = 0; i < side; i++)
        _mm256_storeu_si256((__m256i *)(to + i * to_stride), rows[i]);
}

SC_INLINE void transpose(const struct sc_plane *target, const struct sc_plane *source, int size)
{
    const int across = 16 / size, down = 2 * across;
    if (source->width < across || source->height < down) {
        transpose_part(target, source, 0, source->width, 0, source->height, (size_t)size);
        return;
    }
    /* The last blocks overlap their neighbours rather than leave a remainder. */
    for (int top = 0; top < source->height; top += down)
        for (int left = 0; left < source->width; left += across) {
            int x = sc_min(left, source->width - across), y = sc_min(top, source->height - down);
            transpose_block(sc_plane_row(target, x) + y * size, target->stride,
                            sc_plane_row(source, y) + x * size, source->stride, size);
        }
}

static void transpose_1(const struct sc_plane *target, const struct sc_plane *source)
{
    transpose(target, source, 1);
}

static void transpose_2(const struct sc_plane *target, const struct sc_plane *source)
{
    transpose(target, source, 2);
}

void sc_pixel_kernels_init_avx2(struct sc_kernels *kernels)
{
    init_from_template(kernels);
    kernels->select[1] = select_1;
    kernels->select[2] = select_2;
    kernels->select[4] = select_4;
    kernels->transpose[1] = transpose_1;
    kernels->transpose[2] = transpose_2;
}
#endif
