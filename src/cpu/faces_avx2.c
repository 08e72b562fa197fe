/* Runs a cascade on 16 windows at once. A batch costs no more than one window in plain C, so it
 * stays in vectors until its last window fails. */
#include "cpu/kernels.h"

#ifdef __x86_64__
#include <immintrin.h>

struct three_cells {
    __m256i left, middle, right;
};

SC_INLINE __m256i load(const uint16_t *sums)
{
    return _mm256_loadu_si256((const __m256i *)sums);
}

SC_INLINE __m256i load_table(const uint8_t *bytes)
{
    return _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)bytes));
}

/* The sums of three columns of cells, from the top of the picture down to `edge`. */
SC_INLINE struct three_cells columns_above(const uint16_t *edge, ptrdiff_t across)
{
    __m256i a = load(edge), b = load(edge + across);
    __m256i c = load(edge + 2 * across), d = load(edge + 3 * across);
    return (struct three_cells){_mm256_sub_epi16(b, a), _mm256_sub_epi16(c, b),
                                _mm256_sub_epi16(d, c)};
}

SC_INLINE struct three_cells cells_between(struct three_cells upper, struct three_cells lower)
{
    return (struct three_cells){_mm256_sub_epi16(lower.left, upper.left),
                                _mm256_sub_epi16(lower.middle, upper.middle),
                                _mm256_sub_epi16(lower.right, upper.right)};
}

/* Appends a bit to a negated code, since a comparison gives -1. */
SC_INLINE __m256i append(__m256i negated, __m256i darker)
{
    return _mm256_add_epi16(_mm256_add_epi16(negated, negated), darker);
}

SC_INLINE __m256i feature_score(const struct sc_feature *feature, const uint16_t *sums,
                                ptrdiff_t stride)
{
    ptrdiff_t across = feature->cell_width, down = feature->cell_height * stride;
    const uint16_t *corner = sums + feature->y * stride + feature->x;
    struct three_cells upper = columns_above(corner + down, across);
    struct three_cells lower = columns_above(corner + 2 * down, across);
    struct three_cells top = cells_between(columns_above(corner, across), upper);
    struct three_cells middle = cells_between(upper, lower);
    struct three_cells bottom = cells_between(lower, columns_above(corner + 3 * down, across));
    __m256i centre = middle.middle;

    /* The code's top bit picks a half of the table, the next four a byte, the last three a bit. */
    __m256i half = _mm256_cmpgt_epi16(centre, top.left);
    __m256i byte = _mm256_cmpgt_epi16(centre, top.middle);
    byte = append(byte, _mm256_cmpgt_epi16(centre, top.right));
    byte = append(byte, _mm256_cmpgt_epi16(centre, middle.right));
    byte = _mm256_abs_epi16(append(byte, _mm256_cmpgt_epi16(centre, bottom.right)));
    __m256i bit = _mm256_cmpgt_epi16(centre, bottom.middle);
    bit = append(bit, _mm256_cmpgt_epi16(centre, bottom.left));
    bit = _mm256_abs_epi16(append(bit, _mm256_cmpgt_epi16(centre, middle.left)));

    __m256i codes =
        _mm256_blendv_epi8(_mm256_shuffle_epi8(load_table(feature->codes), byte),
                           _mm256_shuffle_epi8(load_table(feature->codes + 16), byte), half);
    __m256i mask = _mm256_shuffle_epi8(_mm256_set1_epi64x((int64_t)0x8040201008040201), bit);
    /* Each lane's upper byte looked up entry 0, which means nothing. */
    __m256i earned = _mm256_and_si256(_mm256_and_si256(codes, mask), _mm256_set1_epi16(0xff));
    return _mm256_sign_epi16(_mm256_set1_epi16(feature->weight), earned);
}

unsigned sc_cascade_match_avx2(const struct sc_cascade *cascade, const uint16_t *sums,
                               ptrdiff_t stride, int count)
{
    const __m256i lanes = _mm256_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    __m256i alive = _mm256_cmpgt_epi16(_mm256_set1_epi16(count), lanes);
    const struct sc_feature *feature = cascade->features;
    for (int stage = 0; stage < cascade->stage_count; stage++) {
        __m256i score = _mm256_setzero_si256();
        for (int i = 0; i < cascade->stages[stage].feature_count; i++)
            score = _mm256_add_epi16(score, feature_score(feature++, sums, stride));
        __m256i threshold = _mm256_set1_epi16(cascade->stages[stage].threshold);
        alive = _mm256_andnot_si256(_mm256_cmpgt_epi16(threshold, score), alive);
        if (_mm256_testz_si256(alive, alive))
            return 0;
    }
    return (unsigned)_mm_movemask_epi8(
        _mm_packs_epi16(_mm256_castsi256_si128(alive), _mm256_extracti128_si256(alive, 1)));
}
#endif
