#include "cpu/kernels.h"

#ifdef __x86_64__
#include "cpu/vector_avx2.h"

#include "cpu/search_tmpl.h"

/* Makes a byte for each column out of a pair of all-or-nothing cells. */
SC_INLINE vec interleave_flags(vec even, vec odd)
{
    return _mm256_blendv_epi8(odd, even, v_splat(0xff));
}

/* One pair of vectors covers all that can reach the seam. */
SC_INLINE int trace(const struct sc_band *band, struct sc_piece *piece, int variant)
{
    const vec outside = v_splat(SC_SATURATED);
    const struct rules rules = rules_of(band);
    int x = sc_clamp(piece->column - SC_BAND_ROWS, 0, band->width - TRACE_COLUMNS);
    struct pair costs;
    v_load_split(&costs.even, &costs.odd, (const uint16_t *)band->costs_above + x);

    SC_ASSUME(band->rows > 0);
    uint32_t straight[SC_BAND_ROWS], leftward[SC_BAND_ROWS];
    const uint8_t *up = band->above + x, *luma = band->luma + x;
    for (int row = 0; row < band->rows; row++, up = luma, luma += band->stride) {
        const uint8_t *down = row + 1 < band->rows ? luma + band->stride : band->below + x;
        struct choice c;
        struct pair next =
            advance_pair(&c, &rules, outside, costs, outside, up, luma, down, variant);
        straight[row] = (uint32_t)_mm256_movemask_epi8(
            interleave_flags(_mm256_cmpeq_epi16(c.best.even, costs.even),
                             _mm256_cmpeq_epi16(c.best.odd, costs.odd)));
        leftward[row] = (uint32_t)_mm256_movemask_epi8(
            interleave_flags(_mm256_cmpeq_epi16(c.best.even, c.left.even),
                             _mm256_cmpeq_epi16(c.best.odd, c.left.odd)));
        costs = next;
    }

    return follow_steps(piece, x, band->rows, straight, leftward);
}

void sc_search_kernels_init_avx2(struct sc_kernels *kernels)
{
    init_from_template(kernels);
}
#endif
