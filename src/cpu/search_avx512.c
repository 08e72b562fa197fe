#include "cpu/kernels.h"

#ifdef __x86_64__
#include "cpu/vector/avx512.h"

#include "cpu/search_tmpl.h"

SC_INLINE vec load_widened(const uint8_t *bytes)
{
    return _mm512_cvtepu8_epi16(_mm256_loadu_si256((const __m256i *)bytes));
}

SC_INLINE vec cells_distance(vec a, vec b)
{
    return _mm512_abs_epi16(_mm512_sub_epi16(a, b));
}

/* Ends a trace. Each row has a bit for each column from `x` on: whether the pixel straight above is
 * a best choice, and whether the left one is. */
SC_INLINE int follow_steps(struct sc_piece *piece, int x, int rows, const uint32_t *straight,
                           const uint32_t *leftward)
{
    int lane = piece->column - x;
    uint32_t steps = 0;
    for (int row = rows - 1, shift = 0; row >= 0; row--, shift += 2) {
        uint32_t left = leftward[row] & ~straight[row], right = ~(leftward[row] | straight[row]);
        int next = lane + (int)(right >> lane & 1) - (int)(left >> lane & 1);
        steps |= (uint32_t)(next - lane + 1) << shift;
        lane = next;
    }
    piece->steps = steps;
    return x + lane;
}

/* One vector covers all that can reach the seam. A pixel's own cost is added to each choice before
 * they are compared, which shortens the chain from row to row. */
SC_INLINE int trace(const struct sc_band *band, struct sc_piece *piece, int variant)
{
    const vec outside = v_splat(SC_SATURATED);
    const struct rules rules = rules_of(band);
    int x = sc_clamp(piece->column - SC_BAND_ROWS, 0, band->width - TRACE_COLUMNS);
    vec costs = v_load((const uint16_t *)band->start_costs + x);

    SC_ASSUME(band->rows > 0);
    uint32_t straight[SC_BAND_ROWS], leftward[SC_BAND_ROWS];
    const uint8_t *up = band->above + x, *luma = band->luma + x;
    for (int row = 0; row < band->rows; row++, up = luma, luma += band->stride) {
        vec west = load_widened(luma - 1), east = load_widened(luma + 1), north = load_widened(up);
        vec own = cells_distance(west, east), left = _mm512_setzero_si512(), right = left;
        if (variant & SC_SEARCH_GRADIENT) {
            const uint8_t *down = row + 1 < band->rows ? luma + band->stride : band->below + x;
            own = _mm512_avg_epu16(own, cells_distance(north, load_widened(down)));
        } else {
            left = cells_distance(north, west);
            right = cells_distance(north, east);
        }
        vec diagonal = own;
        if (variant & SC_SEARCH_WEIGHTED) {
            own = _mm512_add_epi16(own, load_widened(luma + rules.weights_offset));
            diagonal = _mm512_add_epi16(own, rules.step_penalty);
        }
        left = v_add_saturated(v_left_neighbours(outside, costs), _mm512_add_epi16(left, diagonal));
        right =
            v_add_saturated(v_right_neighbours(costs, outside), _mm512_add_epi16(right, diagonal));
        own = v_add_saturated(costs, own);
        costs = v_min(v_min(own, left), right);
        straight[row] = v_equal_mask(costs, own);
        leftward[row] = v_equal_mask(costs, left);
    }
    return follow_steps(piece, x, band->rows, straight, leftward);
}

void sc_search_kernels_init_avx512(struct sc_kernels *kernels)
{
    init_from_template(kernels);
    kernels->replay = sc_replay_avx2;
}
#endif
