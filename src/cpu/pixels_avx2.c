#include "cpu/kernels.h"

#ifdef __x86_64__
#include <immintrin.h>

#include "cpu/pixels_tmpl.h"
#include "cpu/set_bits.h"

/* pext would need no table, but it is very slow on AMD before Zen 3. */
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

#define DEFINE_SELECT(size)                                                                        \
    static void select_##size(uint8_t *target, const uint8_t *source, const uint64_t *kept,        \
                              int width)                                                           \
    {                                                                                              \
        select_eights(target, source, kept, width, size);                                          \
    }
DEFINE_SELECT(1)
DEFINE_SELECT(2)
DEFINE_SELECT(4)

SC_INLINE int block_side(int size)
{
    return size == 3 ? 4 : 16 / size;
}

/* Three-byte pixels are widened to four for a transposition, four of them in each half. */
SC_INLINE __m256i load_pixels(const uint8_t *low, const uint8_t *high, int size)
{
    if (size != 3)
        return _mm256_loadu2_m128i((const __m128i *)high, (const __m128i *)low);
    const __m128i twelve_bytes = _mm_setr_epi32(-1, -1, -1, 0);
    const __m128i widen = _mm_setr_epi8(0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11, -1);
    return _mm256_shuffle_epi8(_mm256_set_m128i(_mm_maskload_epi32((const int *)high, twelve_bytes),
                                                _mm_maskload_epi32((const int *)low, twelve_bytes)),
                               _mm256_broadcastsi128_si256(widen));
}

SC_INLINE void store_pixels(uint8_t *to, __m256i pixels, int size)
{
    if (size != 3) {
        _mm256_storeu_si256((__m256i *)to, pixels);
        return;
    }
    const __m128i narrow = _mm_setr_epi8(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, -1, -1, -1, -1);
    pixels = _mm256_permutevar8x32_epi32(
        _mm256_shuffle_epi8(pixels, _mm256_broadcastsi128_si256(narrow)),
        _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 3, 7));
    _mm_storeu_si128((__m128i *)to, _mm256_castsi256_si128(pixels));
    _mm_storel_epi64((__m128i *)(to + 16), _mm256_extracti128_si256(pixels, 1));
}

/* Transposes two squares of 16 bytes a side, one above the other, one in each half of a vector.
 * Interleaving row i with row i + side / 2, log2(side) times over, is a transposition. */
SC_INLINE void transpose_block(uint8_t *to, ptrdiff_t to_stride, const uint8_t *from,
                               ptrdiff_t from_stride, int size)
{
    const int side = block_side(size);
    __m256i rows[16], mixed[16];
#pragma GCC unroll 16
    for (int i = 0; i < side; i++)
        rows[i] = load_pixels(from + i * from_stride, from + (i + side) * from_stride, size);
#pragma GCC unroll 4
    for (int round = 1; round < side; round *= 2) {
#pragma GCC unroll 8
        for (int i = 0; i < side / 2; i++) {
            __m256i a = rows[i], b = rows[i + side / 2];
            mixed[2 * i] = size == 1   ? _mm256_unpacklo_epi8(a, b)
                           : size == 2 ? _mm256_unpacklo_epi16(a, b)
                                       : _mm256_unpacklo_epi32(a, b);
            mixed[2 * i + 1] = size == 1   ? _mm256_unpackhi_epi8(a, b)
                               : size == 2 ? _mm256_unpackhi_epi16(a, b)
                                           : _mm256_unpackhi_epi32(a, b);
        }
#pragma GCC unroll 16
        for (int i = 0; i < side; i++)
            rows[i] = mixed[i];
    }
#pragma GCC unroll 16
    for (int i = 0; i < side; i++)
        store_pixels(to + i * to_stride, rows[i], size);
}

SC_INLINE void transpose(const struct sc_plane *target, const struct sc_plane *source, int size)
{
    const int across = block_side(size), down = 2 * across;
    if (source->width < across || source->height < down) {
        transpose_plainly(target, source, (size_t)size);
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

#define DEFINE_TRANSPOSE(size)                                                                     \
    static void transpose_##size(const struct sc_plane *target, const struct sc_plane *source)     \
    {                                                                                              \
        transpose(target, source, size);                                                           \
    }
DEFINE_TRANSPOSE(1)
DEFINE_TRANSPOSE(2)
DEFINE_TRANSPOSE(3)
DEFINE_TRANSPOSE(4)

/* Two rows at a time, interleaved, so that each multiplication also adds. A last row without a
 * partner is paired with itself, at no weight. */
SC_INLINE void blend_vectors(uint8_t *restrict target, const uint8_t *first_row, ptrdiff_t stride,
                             const int16_t *restrict weights, int rows, int count)
{
    const __m256i zero = _mm256_setzero_si256();
    for (int left = 0; left < count; left += 32) {
        const int x = sc_min(left, count - 32);
        __m256i sums[4];
        sums[0] = sums[1] = sums[2] = sums[3] = _mm256_set1_epi32(1 << (SC_TAP_BITS - 1));
#pragma GCC unroll 3
        for (int y = 0; y < rows; y += 2) {
            int next = sc_min(y + 1, rows - 1);
            __m256i pair = _mm256_unpacklo_epi16(
                _mm256_set1_epi16(weights[y]), next > y ? _mm256_set1_epi16(weights[next]) : zero);
            __m256i a = _mm256_loadu_si256((const __m256i *)(first_row + y * stride + x));
            __m256i b = _mm256_loadu_si256((const __m256i *)(first_row + next * stride + x));
            __m256i mixed[2] = {_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)};
#pragma GCC unroll 4
            for (int i = 0; i < 4; i++) {
                __m256i wide = i % 2 ? _mm256_unpackhi_epi8(mixed[i / 2], zero)
                                     : _mm256_unpacklo_epi8(mixed[i / 2], zero);
                sums[i] = _mm256_add_epi32(sums[i], _mm256_madd_epi16(wide, pair));
            }
        }
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            sums[i] = _mm256_srai_epi32(sums[i], SC_TAP_BITS);
        _mm256_storeu_si256((__m256i *)(target + x),
                            _mm256_packus_epi16(_mm256_packs_epi32(sums[0], sums[1]),
                                                _mm256_packs_epi32(sums[2], sums[3])));
    }
}

/* An enlargement has four taps, whose weights then stay in registers. */
static void blend_bytes(void *target, const uint8_t *first_row, ptrdiff_t stride,
                        const int16_t *weights, int rows, int count, int most)
{
    if (count < 32)
        blend_rest(target, first_row, stride, weights, rows, 0, count, most, false);
    else if (rows == 4)
        blend_vectors(target, first_row, stride, weights, 4, count);
    else
        blend_vectors(target, first_row, stride, weights, rows, count);
}

static void gather_bytes(void *target, const void *const *rows, int count, int shift_x, int shift_y)
{
    if (shift_x != 1 || shift_y != 1 || count < 16) {
        gather_8(target, rows, count, shift_x, shift_y);
        return;
    }
    const __m256i ones = _mm256_set1_epi8(1), quarter = _mm256_set1_epi16(1 << 13);
    const uint8_t *upper = rows[0], *lower = rows[1];
    for (int left = 0; left < count; left += 16) {
        int x = sc_min(left, count - 16);
        __m256i sums = _mm256_add_epi16(
            _mm256_maddubs_epi16(_mm256_loadu_si256((const __m256i *)(upper + 2 * x)), ones),
            _mm256_maddubs_epi16(_mm256_loadu_si256((const __m256i *)(lower + 2 * x)), ones));
        __m256i means = _mm256_mulhrs_epi16(sums, quarter);
        _mm_storeu_si128(
            (__m128i *)((uint8_t *)target + x),
            _mm_packus_epi16(_mm256_castsi256_si128(means), _mm256_extracti128_si256(means, 1)));
    }
}

void sc_pixel_kernels_init_avx2(struct sc_kernels *kernels)
{
    init_from_template(kernels);
    kernels->blend[0] = blend_bytes;
    kernels->gather[0] = gather_bytes;
    kernels->select[1] = select_1;
    kernels->select[2] = select_2;
    kernels->select[4] = select_4;
    kernels->transpose[1] = transpose_1;
    kernels->transpose[2] = transpose_2;
    kernels->transpose[3] = transpose_3;
    kernels->transpose[4] = transpose_4;
}
#endif
