#include "cpu/kernels.h"

#ifdef __x86_64__
#include "cpu/vector_avx2.h"

#include "cpu/search_tmpl.h"

/* Makes a byte for each column out of a pair of all-or-nothing cells. */
SC_INLINE vec interleave_flags(vec even, vec odd)
{
    return _mm256_blendv_epi8(odd, even, v_splat(0xff));
}

/* One pair of vectors covers all that can reach the seam. The work is a chain of dependent rows,
 * so AVX-512 uses this kernel too. */
SC_INLINE int trace(const struct sc_band *band, struct sc_piece *piece, int variant)
{
    if (band->width < PAIR_COLUMNS)
        return sc_search_kernels_c[variant].trace(band, piece);

    const vec outside = v_splat(SC_SATURATED);
    const struct rules rules = rules_of(band);
    int x = sc_clamp(piece->column - SC_BAND_ROWS, 0, band->width - PAIR_COLUMNS);
    struct pair costs;
    v_load_split(&costs.even, &costs.odd, (const uint16_t *)band->costs_above + x);

    SC_ASSUME(band->rows > 0);
    uint32_t straight[SC_BAND_ROWS], rightward[SC_BAND_ROWS];
    const uint8_t *up = band->above + x, *luma = band->luma + x;
    for (int row = 0; row < band->rows; row++, up = luma, luma += band->stride) {
        const uint8_t *down = row + 1 < band->rows ? luma + band->stride : band->below + x;
        struct choice c;
        struct pair next =
            advance_pair(&c, &rules, outside, costs, outside, up, luma, down, variant);
        straight[row] = (uint32_t)_mm256_movemask_epi8(
            interleave_flags(_mm256_cmpeq_epi16(c.best.even, costs.even),
                             _mm256_cmpeq_epi16(c.best.odd, costs.odd)));
        uint32_t leftward = (uint32_t)_mm256_movemask_epi8(
            interleave_flags(_mm256_cmpeq_epi16(c.best.even, c.left.even),
                             _mm256_cmpeq_epi16(c.best.odd, c.left.odd)));
        rightward[row] = ~(straight[row] | leftward);
        costs = next;
    }

    int lane = piece->column - x;
    uint32_t steps = 0;
    for (int row = band->rows - 1, shift = 0; row >= 0; row--, shift += 2) {
        uint32_t step = (straight[row] >> lane & 1) + 2 * (rightward[row] >> lane & 1);
        steps |= step << shift;
        lane += (int)step - 1;
    }
    piece->steps = steps;
    return x + lane;
}

#define DEFINE_TRACE(variant)                                                                      \
    static int trace_##variant(const struct sc_band *band, struct sc_piece *piece)                 \
    {                                                                                              \
        return trace(band, piece, variant);                                                        \
    }
SC_FOR_EACH_SEARCH_VARIANT(DEFINE_TRACE)

void sc_search_kernels_init_avx2(struct sc_kernels *kernels)
{
    init_from_template(kernels);
#define REGISTER_TRACE(variant) kernels->search[variant].trace = trace_##variant;
    SC_FOR_EACH_SEARCH_VARIANT(REGISTER_TRACE)
}
#endif
