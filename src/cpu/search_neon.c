#include "cpu/kernels.h"

#ifdef SC_HAVE_NEON
#include "cpu/vector_neon.h"

#include "cpu/search_tmpl.h"

/* A byte for each column: all ones where the pairs are equal. */
SC_INLINE int8x16_t equal_columns(struct pair a, struct pair b)
{
    return vtrn1q_s8(vreinterpretq_s8_u16(vceqq_u16(a.even, b.even)),
                     vreinterpretq_s8_u16(vceqq_u16(a.odd, b.odd)));
}

/* Each column's step to the row above: 0 if that is a best choice, else -1 if that is, else 1. */
SC_INLINE int8x16_t best_steps(const struct choice *choice, struct pair straight)
{
    int8x16_t sideways = vorrq_s8(equal_columns(choice->best, choice->left), vdupq_n_s8(1));
    return vbicq_s8(sideways, equal_columns(choice->best, straight));
}

/* Two pairs of vectors cover all that can reach the seam. Masks are dear here, so the steps are
 * stored as bytes, and following one is a load. */
SC_INLINE int trace(const struct sc_band *band, struct sc_piece *piece, int variant)
{
    const vec outside = v_splat(SC_SATURATED);
    const struct rules rules = rules_of(band);
    int x = sc_clamp(piece->column - SC_BAND_ROWS, 0, band->width - TRACE_COLUMNS);
    const uint16_t *above = (const uint16_t *)band->costs_above + x;
    struct pair first, second;
    v_load_split(&first.even, &first.odd, above);
    v_load_split(&second.even, &second.odd, above + PAIR_COLUMNS);

    const int rows = band->rows;
    int8_t steps[SC_BAND_ROWS][TRACE_COLUMNS];
    const uint8_t *up = band->above + x, *luma = band->luma + x;
    for (int row = 0; row < rows; row++, up = luma, luma += band->stride) {
        const uint8_t *down = row + 1 < rows ? luma + band->stride : band->below + x;
        const struct pair old_first = first, old_second = second;
        struct choice choice;
        first = advance_pair(&choice, &rules, outside, old_first, old_second.even, up, luma, down,
                             variant);
        vst1q_s8(steps[row], best_steps(&choice, old_first));
        second = advance_pair(&choice, &rules, old_first.odd, old_second, outside,
                              up + PAIR_COLUMNS, luma + PAIR_COLUMNS, down + PAIR_COLUMNS, variant);
        vst1q_s8(steps[row] + PAIR_COLUMNS, best_steps(&choice, old_second));
    }

    ptrdiff_t lane = piece->column - x;
    uint32_t taken = 0;
    for (int row = rows - 1, shift = 0; row >= 0; row--, shift += 2) {
        ptrdiff_t step = (ptrdiff_t)steps[row][lane];
        taken |= (uint32_t)(step + 1) << shift;
        lane += step;
    }
    piece->steps = taken;
    return x + (int)lane;
}

void sc_search_kernels_init_neon(struct sc_kernels *kernels)
{
    init_from_template(kernels);
}
#endif
